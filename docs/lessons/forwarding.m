// A message that has no method gets three more chances.
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

@interface Cat : NSObject
@end
@implementation Cat
- (void)purr { puts("  the cat purrs"); }
@end

@interface Dog : NSObject
@end
@interface Dog (Promises)  // Declared, and never implemented.
- (void)sit;
- (void)purr;
- (void)fly;
@end

static void sit(id self, SEL selector) { puts("  the dog sits"); }

@implementation Dog
+ (BOOL)resolveInstanceMethod:(SEL)selector {
    printf("1. resolve %s\n", sel_getName(selector));
    if (selector == @selector(sit)) {
        class_addMethod(self, selector, (IMP)sit, "v@:");
    }
    return NO;
}
- (id)forwardingTargetForSelector:(SEL)selector {
    printf("2. another target for %s?\n", sel_getName(selector));
    return selector == @selector(purr) ? [Cat new] : nil;
}
- (NSMethodSignature*)methodSignatureForSelector:(SEL)selector {
    return [NSMethodSignature signatureWithObjCTypes:"v@:"];
}
- (void)forwardInvocation:(NSInvocation*)invocation {
    printf("3. an invocation of %s\n", sel_getName(invocation.selector));
    [super forwardInvocation:invocation];
}
@end

int main(void) {
    @autoreleasepool {
        Dog* rex = [Dog new];
        [rex sit];
        [rex purr];
        @try {
            [rex fly];
        } @catch (NSException* exception) {
            printf("  %s\n", exception.name.UTF8String);
        }
    }
}
