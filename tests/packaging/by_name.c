// Every function that this calls is the core's, yet it needs the library that has NSString.
#include <stdlib.h>

#include <objc/runtime.h>

int main(void) {
    return objc_getClass("NSString") != Nil ? EXIT_SUCCESS : EXIT_FAILURE;
}
