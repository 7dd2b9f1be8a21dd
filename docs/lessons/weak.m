// A pool keeps an object alive a little longer. A weak variable does not keep it at all.
#import <Foundation/Foundation.h>

@interface Dog : NSObject
@end

static __weak Dog* weakDog;

static void look(const char* when) {
    void* bits;
    memcpy(&bits, (void*)&weakDog, sizeof bits);  // Behind the runtime's back.
    printf("%-17s reads as %-5s and holds %s\n", when, weakDog ? "a dog" : "nil",
           bits ? "an address" : "zero");
}

@implementation Dog
- (void)dealloc { look("in dealloc:"); }
@end

int main(void) {
    @autoreleasepool {
        {
            __autoreleasing Dog* rex = [Dog new];  // The pool is the only owner.
            weakDog = rex;
        }
        look("after the braces:");
    }
    look("after the pool:");
}
