// A category adds methods to a class. It cannot add storage, so its values live in a table.
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

#pragma clang diagnostic ignored "-Wobjc-protocol-method-implementation"

@interface Dog : NSObject
- (void)speak;
@end
@implementation Dog
- (void)speak { puts("woof"); }
@end

static char nameKey[] = "name";
static char otherKey[] = "name";

@interface Dog (Pet)
@property(nonatomic, copy) NSString* name;
@end
@implementation Dog (Pet)
- (void)speak { printf("I am %s\n", self.name.UTF8String); }
- (NSString*)name { return objc_getAssociatedObject(self, nameKey); }
- (void)setName:(NSString*)name {
    objc_setAssociatedObject(self, nameKey, name, OBJC_ASSOCIATION_COPY_NONATOMIC);
}
@end

int main(void) {
    Dog* rex = [Dog new];
    rex.name = @"Rex";
    [rex speak];
    printf("size of a Dog: %zu bytes\n", class_getInstanceSize([Dog class]));
    printf("under the other key: %s\n", objc_getAssociatedObject(rex, otherKey) ? "Rex" : "nil");

    unsigned count, speaks = 0;
    Method* methods = class_copyMethodList([Dog class], &count);
    for (unsigned index = 0; index < count; index++) {
        speaks += method_getName(methods[index]) == @selector(speak);
    }
    free(methods);
    printf("methods named speak: %u\n", speaks);
}
