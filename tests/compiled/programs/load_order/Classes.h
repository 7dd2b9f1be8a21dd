#import <objc/NSObject.h>
#import <objc/runtime.h>
#import <stdio.h>

@interface Parent : NSObject
- (const char*)who;
@end

@interface Child : Parent
@end

@interface Quiet : Child
@end
