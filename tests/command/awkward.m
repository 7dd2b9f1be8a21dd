// A class name and an output that would be markup, or escapes, if they were not kept as text.
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

int main(void) {
    const char* name = "</script><img src=x onerror=\"window.broken=1\">狗\\&";
    Class cls = objc_allocateClassPair([NSObject class], name, 0);
    objc_registerClassPair(cls);
    printf("%s <!-- $& {}\n", object_getClassName([cls new]));
}
