// Sending messages. Each function here jumps to a method with the caller's arguments untouched,
// so cast it to the method's exact type before calling:
//
//     int age = ((int (*)(id, SEL))objc_msgSend)(dog, sel_registerName("age"));
//
// A send to nil runs nothing and gives zero, but leaves a struct returned through memory as it was.
#pragma once

#include <objc/objc.h>
#include <objc/runtime.h>

struct objc_super {
    OBJC_UNRETAINED id receiver;
    OBJC_UNRETAINED Class super_class;
};

// In Objective-C, clang has built-in declarations of these, with their old variadic types.
#ifdef __OBJC__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wincompatible-library-redeclaration"
#endif

/// (id self, SEL _cmd, ...)
OBJC_EXPORT void objc_msgSend(void);
/// (struct objc_super*, SEL _cmd, ...): the search starts at `super_class`.
OBJC_EXPORT void objc_msgSendSuper(void);
/// The same, but the search starts above `super_class`. Compilers use this one.
OBJC_EXPORT void objc_msgSendSuper2(void);
/// (id self, Method, ...): calls the method with no lookup.
OBJC_EXPORT void method_invoke(void);
/// The IMP of every method that a class lacks. It starts the forwarding chain.
OBJC_EXPORT void _objc_msgForward(void);

// For a result returned through memory, whose address displaces the arguments on x86-64. On
// AArch64 these are the plain functions under a second name.
OBJC_EXPORT void objc_msgSend_stret(void);
OBJC_EXPORT void objc_msgSendSuper_stret(void);
OBJC_EXPORT void objc_msgSendSuper2_stret(void);
OBJC_EXPORT void method_invoke_stret(void);
OBJC_EXPORT void _objc_msgForward_stret(void);

// For `long double` and `_Complex long double` results, which x86-64 returns on the x87 stack.
OBJC_EXPORT void objc_msgSend_fpret(void);
OBJC_EXPORT void objc_msgSend_fp2ret(void);

#ifdef __OBJC__
#pragma clang diagnostic pop
#endif
