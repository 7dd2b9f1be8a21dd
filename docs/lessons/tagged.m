// A small value is kept in the pointer itself. There is no object for it to point to.
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

@interface Note : NSObject
@end
@implementation Note
- (void)dealloc { puts("  its note is released"); }
@end

static char noteKey;

static void examine(long value) {
    __weak NSNumber* weak;
    printf("%ld\n", value);
    @autoreleasepool {
        NSNumber* first = @(value);
        NSNumber* second = @(value);
        printf("  lowest bit of the pointer: %d\n", (int)((uintptr_t)first % 2));
        printf("  made twice: %s\n", first == second ? "one pointer" : "two pointers");
        weak = first;
        objc_setAssociatedObject(first, &noteKey, [Note new], OBJC_ASSOCIATION_RETAIN);
    }
    printf("  with no owner left: %s\n", weak ? "still there" : "gone");
}

int main(void) {
    examine(42);
    examine(LONG_MAX);
}
