// A class is a struct. Declare one of the same shape, and you can look inside.
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

struct class_ro { uint32_t flags, start, size, reserved; void* layout; const char* name; };
struct class_rw { uint32_t flags, version; struct class_ro* ro; };
struct bucket { SEL selector; IMP imp; };
struct class {
    struct class* isa;
    struct class* superclass;
    struct { struct bucket* buckets; uint32_t mask, occupied; } cache;
    uintptr_t bits;
};

static void look(const char* way, struct class* cls) {
    struct class_rw* rw = (struct class_rw*)(cls->bits & 0x0000fffffffffff8);
    printf("%-16s %-8s %s, instances of %u bytes\n", way, rw->ro->name,
           rw->ro->flags & 1 ? "metaclass" : "class", rw->ro->size);
}

@interface Dog : NSObject
@property double weight;
@end
@implementation Dog
@end

int main(void) {
    struct class* dog = (__bridge void*)object_getClass([Dog new]);
    printf("a class is %zu words\n", sizeof *dog / sizeof(void*));
    look("dog:", dog);
    look("dog->superclass:", dog->superclass);
    look("dog->isa:", dog->isa);
    look("dog->isa->isa:", dog->isa->isa);
}
