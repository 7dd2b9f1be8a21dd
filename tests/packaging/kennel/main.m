// Subclasses a class from a shared library.
#import "Dog.h"

#if !__has_feature(objc_arc)
#error The build did not turn ARC on.
#endif

@interface Puppy : Dog
@end

@implementation Puppy
- (NSString*)speak {
    return [[super speak] stringByAppendingString:@" softly"];
}
@end

int main(void) {
    @autoreleasepool {
        Dog* rex = [Puppy new];
        rex.name = @"Rex";
        puts([rex speak].UTF8String);
    }
}
