// An object is its isa and then its ivars, each at a multiple of its own size.
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

@interface Loose : NSObject {
    char grade;
    double weight;
    char size;
}
@end
@implementation Loose
@end

@interface Tight : NSObject {
    double weight;
    char grade;
    char size;
}
@end
@implementation Tight
- (void)sit {}
@end

@interface Puppy : Tight {
    int age;
}
@end
@implementation Puppy
@end

static void measure(id object) {
    Class cls = object_getClass(object);
    printf("%-8s %2zu bytes:", class_getName(cls), class_getInstanceSize(cls));
    unsigned count;
    Ivar* ivars = class_copyIvarList(cls, &count);
    for (unsigned i = 0; i < count; i++) {
        printf(" %s at %td", ivar_getName(ivars[i]), ivar_getOffset(ivars[i]));
    }
    puts("");
    free(ivars);
}

int main(void) {
    measure([NSObject new]);
    measure([Loose new]);
    measure([Tight new]);
    measure([Puppy new]);
}
