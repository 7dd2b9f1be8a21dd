#import <Foundation/Foundation.h>

@interface Person : NSObject
@end
