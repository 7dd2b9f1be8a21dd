// no-arc
// [CLS-6] [CLS-7] [CLS-8] [DYN-2] [DYN-6] [PROP-1] [PROP-4] [PROTO-3] [PROTO-5] [ENC-2] [TRAP-20]
#import <objc/runtime.h>
#import <stdio.h>
#import <stdlib.h>

#import "Base.h"

static void showLayout(const char* kind, const uint8_t* layout) {
    printf("%s:", kind);
    while (*layout != 0) {
        printf(" %02x", *layout++);
    }
    puts("");
}

int main(void) {
    Class cls = objc_getClass("Derived");
    unsigned count = 0;
    Ivar* ivars = class_copyIvarList(cls, &count);
    for (unsigned index = 0; index < count; ++index) {
        printf("%s %s at %td\n", ivar_getName(ivars[index]), ivar_getTypeEncoding(ivars[index]),
               ivar_getOffset(ivars[index]));
    }
    free(ivars);
    showLayout("strong", class_getIvarLayout(cls));
    showLayout("weak", class_getWeakIvarLayout(cls));

    Base* object = [cls new];
    printf("aligned: %d; the base's ivars are untouched: %d\n", (uintptr_t)object % 32 == 0,
           [object checksum] == 0);

    NSObject* value = [NSObject new];
    const char* names[] = {"strong", "weak", "unretained"};
    for (int index = 0; index < 3; ++index) {
        object_setIvarWithStrongDefault(object, class_getInstanceVariable(cls, names[index]),
                                        value);
    }
    [object performSelector:sel_registerName("putInStruct:") withObject:value];
    printf("held by an ivar and a struct: %lu\n", [value retainCount] - 1);
    id copy = object_copy(object, 0);
    printf("with a copy: %lu\n", [value retainCount] - 1);
    object_setIvar(copy, class_getInstanceVariable(cls, "strong"), nil);
    [copy performSelector:sel_registerName("putInStruct:") withObject:nil];
    [object release];
    [value release];
    printf("the copy's weak ivar is zeroed: %d\n",
           object_getIvar(copy, class_getInstanceVariable(cls, "weak")) == nil);
    [copy release];

    cls = objc_getClass("Described");
    objc_property_t* properties = class_copyPropertyList(cls, &count);
    for (unsigned index = 0; index < count - 1; ++index) {  // clang 19 marks the optional one.
        printf("%s %s\n", property_getName(properties[index]),
               property_getAttributes(properties[index]));
    }
    free(properties);
    printf("class property: %s\n",
           property_getAttributes(class_getProperty(object_getClass(cls), "shared")));

    Protocol* protocol = objc_getProtocol("Named");
    printf("@protocol is the registered one: %d\n",
           protocol == [cls performSelector:sel_registerName("protocol")]);
    printf("an optional property is recorded as required: %d %d\n",
           protocol_getProperty(protocol, "nickname", YES, YES) != NULL,
           protocol_getProperty(protocol, "nickname", NO, YES) != NULL);
    printf("inherited optional class method: %s\n",
           protocol_getMethodDescription(protocol, sel_registerName("count"), NO, NO).types);

    objc_registerClassPair(cls);
    objc_disposeClassPair(cls);
    printf("a compiled class stays: %d\n", objc_getClass("Described") == cls);
}
