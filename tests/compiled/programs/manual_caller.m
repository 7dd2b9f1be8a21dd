// no-arc
// [POOL-7] A caller without ARC keeps what the pool holds for it, whoever retains the object next.
#import <objc/NSObject.h>
#import <objc/objc-arc.h>
#import <stdio.h>

__attribute__((noinline)) static void retainAsArcWould(id object) {
    objc_release(objc_retainAutoreleasedReturnValue(object));
}

int main(void) {
    id weak = nil;
    @autoreleasepool {
        id object = objc_autoreleaseReturnValue([NSObject new]);
        objc_initWeak(&weak, object);
        retainAsArcWould(object);
        printf("alive in the pool: %d\n", weak != nil);
    }
    printf("gone with it: %d\n", weak == nil);
}
