// A class remembers each answer that a search gave, even "no such method".
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

@interface Animal : NSObject
@end
@implementation Animal
- (void)sit { puts("sit"); }
- (void)stay { puts("stay"); }
- (void)roll { puts("roll"); }
@end

@interface Dog : Animal
@end
@implementation Dog
// Sent when a search has found nothing, so it shows us each such search.
+ (BOOL)resolveInstanceMethod:(SEL)selector {
    printf("  searched every class for %s\n", sel_getName(selector));
    return NO;
}
@end

static void askToFly(void) {
    puts("can a Dog fly?");
    class_respondsToSelector([Dog class], @selector(fly));
}

int main(void) {
    Dog* rex = [Dog new];
    askToFly();
    [rex sit];
    [rex sit];
    askToFly();
    [rex stay];
    [rex roll];
    askToFly();
}
