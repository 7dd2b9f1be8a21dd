// A method pairs a selector with a function, and two methods can trade functions.
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

@interface Animal : NSObject
@end
@implementation Animal
- (void)speak { printf("  Animal's code, called as %s\n", sel_getName(_cmd)); }
- (void)loudSpeak {
    printf("  the loud code, called as %s\n", sel_getName(_cmd));
    [self loudSpeak];
}
@end

@interface Dog : Animal
@end
@implementation Dog
@end

@interface Cat : Animal
@end
@implementation Cat
@end

int main(void) {
    Dog* rex = [Dog new];
    puts("the dog, before:");
    [rex speak];

    method_exchangeImplementations(class_getInstanceMethod([Dog class], @selector(speak)),
                                   class_getInstanceMethod([Dog class], @selector(loudSpeak)));
    puts("the dog, after:");
    [rex speak];
    puts("a cat:");
    [[Cat new] speak];
}
