#import <Foundation/Foundation.h>

@interface FFPerson : NSObject

@property (nonatomic, copy) NSString* name;
@property (nonatomic, copy) NSDictionary<NSString*, id>* info;

@end
