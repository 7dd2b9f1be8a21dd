// aborts
// [TRAP-17] Nothing catches an exception from +load.
#import <objc/NSObject.h>
#import <stdio.h>

@interface Thrower : NSObject
@end

@implementation Thrower
+ (void)load {
    @throw [self new];
}
@end

int main(void) {
    puts("not reached");
}
