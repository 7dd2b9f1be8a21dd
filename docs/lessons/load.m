// +load is called, once for each that is written. +initialize is sent, once for each class in use.
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

@interface Animal : NSObject
@end
@interface Dog : Animal
@end
@interface Cat : Animal
@end

@implementation Dog (Tricks)
+ (void)load { puts("load: Dog (Tricks)"); }
@end

@implementation Dog
+ (void)load { puts("load: Dog"); }
@end

@implementation Animal
+ (void)load { puts("load: Animal"); }
+ (void)initialize { printf("Animal's initialize, for %s\n", class_getName(self)); }
@end

@implementation Cat
+ (void)initialize { puts("Cat's initialize"); }
@end

int main(void) {
    puts("main begins");
    [Dog new];
    [Dog new];
}
