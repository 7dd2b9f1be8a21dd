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

#if OBJC_OLD_DISPATCH_PROTOTYPES
#define OBJC_GIVES(Result) Result
#define OBJC_TAKES(...) __VA_ARGS__, ...
#else
#define OBJC_GIVES(Result) void
#define OBJC_TAKES(...) void
#endif

OBJC_EXPORT OBJC_GIVES(id) objc_msgSend(OBJC_TAKES(id, SEL));
/// The search starts at `super_class`.
OBJC_EXPORT OBJC_GIVES(id) objc_msgSendSuper(OBJC_TAKES(struct objc_super*, SEL));
/// The same, but the search starts above `super_class`. Compilers use this one.
OBJC_EXPORT OBJC_GIVES(id) objc_msgSendSuper2(OBJC_TAKES(struct objc_super*, SEL));
/// Calls the method with no lookup, even for nil.
OBJC_EXPORT OBJC_GIVES(id) method_invoke(OBJC_TAKES(id, Method));
/// The IMP of every method that a class lacks. It starts the forwarding chain.
OBJC_EXPORT OBJC_GIVES(id) _objc_msgForward(OBJC_TAKES(id, SEL));

// For a result returned through memory, whose address displaces the arguments on x86-64. On
// AArch64 these are the plain functions under a second name.
OBJC_EXPORT void objc_msgSend_stret(OBJC_TAKES(id, SEL));
OBJC_EXPORT void objc_msgSendSuper_stret(OBJC_TAKES(struct objc_super*, SEL));
OBJC_EXPORT void objc_msgSendSuper2_stret(OBJC_TAKES(struct objc_super*, SEL));
OBJC_EXPORT void method_invoke_stret(OBJC_TAKES(id, Method));
OBJC_EXPORT void _objc_msgForward_stret(OBJC_TAKES(id, SEL));

// For `long double` and `_Complex long double` results, which x86-64 returns on the x87 stack.
OBJC_EXPORT OBJC_GIVES(long double) objc_msgSend_fpret(OBJC_TAKES(id, SEL));
OBJC_EXPORT void objc_msgSend_fp2ret(OBJC_TAKES(id, SEL));

#undef OBJC_GIVES
#undef OBJC_TAKES

#ifdef __OBJC__
#pragma clang diagnostic pop
#endif
