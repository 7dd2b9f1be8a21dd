// An object points to its class, and a class is an object too.
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

@interface Animal : NSObject
@end
@implementation Animal
+ (void)initialize {
    printf("+initialize for %s\n", class_getName(self));
}
@end

@interface Dog : Animal
@end
@implementation Dog
@end

static void show(Class cls) {
    printf(" -> %s%s", class_getName(cls), class_isMetaClass(cls) ? "(meta)" : "");
}

int main(void) {
    Dog* rex = [Dog new];

    printf("isa: rex");
    Class cls = object_getClass(rex);
    for (int step = 0; step < 4; step++, cls = object_getClass(cls)) {
        show(cls);
    }

    printf("\nsuperclass: Dog(meta)");
    cls = object_getClass([Dog class]);
    while ((cls = class_getSuperclass(cls))) {
        show(cls);
    }
    printf("\n");
}
