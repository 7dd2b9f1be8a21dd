// Prints each declaration that the runtime does not live up to. See declared_api.py.
// no-arc
#import <Foundation/Foundation.h>
#include <dlfcn.h>
#import <objc/runtime.h>

#define METHOD(sign, cls, name, ...) \
    checkMethod(sign, cls, name, (const char*[]){__VA_ARGS__, NULL})

static int methodCount, symbolCount;

/// A block is an object, and one pointer is passed like another.
static BOOL agree(const char* declared, const char* real) {
    declared += strspn(declared, "rnNoORV");
    real += strspn(real, "rnNoORV");
    return *declared == '@' || *declared == '^' ? *real == *declared : strcmp(declared, real) == 0;
}

/// `types` are those of the result, self, _cmd and the arguments.
static void checkMethod(char sign, const char* className, const char* name, const char** types) {
    ++methodCount;
    Class cls = sign == '+' ? objc_getMetaClass(className) : objc_getClass(className);
    Method method = class_getInstanceMethod(cls, sel_registerName(name));
    if (method == NULL) {
        printf("%c[%s %s] is missing\n", sign, className, name);
        return;
    }
    unsigned index = 0;
    for (; types[index] != NULL; ++index) {
        char* real =
            index == 0 ? method_copyReturnType(method) : method_copyArgumentType(method, index - 1);
        if (real != NULL && !agree(types[index], real)) {
            printf("%c[%s %s] declares %s for %s\n", sign, className, name, types[index], real);
        }
        free(real);
    }
    if (method_getNumberOfArguments(method) != index - 1) {
        printf("%c[%s %s] has another number of arguments\n", sign, className, name);
    }
}

static void checkSuperclass(const char* className, const char* superName) {
    if (class_getSuperclass(objc_getClass(className)) != objc_getRequiredClass(superName)) {
        printf("%s is not a subclass of %s\n", className, superName);
    }
}

static void checkAdoption(const char* className, Protocol* protocol) {
    if (!class_conformsToProtocol(objc_getClass(className), protocol)) {
        printf("%s does not adopt %s\n", className, protocol_getName(protocol));
    }
}

static void checkSymbol(const char* name) {
    ++symbolCount;
    if (dlsym(RTLD_DEFAULT, name) == NULL) {
        printf("%s is missing\n", name);
    }
}

int main(void) {
#include "declared.inc"
    printf("checked %s\n", methodCount > 400 && symbolCount > 30 ? "them all" : "too few");

    puts("and these are wrong on purpose:");
    METHOD('+', "NSString", "length", "Q", "@", ":");
    METHOD('-', "NSString", "length", "i", "@", ":");
    METHOD('-', "NSString", "length", "Q", "@", ":", "@");
    checkSymbol("NSBeep");
}
