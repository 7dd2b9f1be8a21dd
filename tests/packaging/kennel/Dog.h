#import <Foundation/Foundation.h>

@interface Dog : NSObject
@property (copy) NSString* name;
- (NSString*)speak;
@end
