// What @throw, @try and @catch compile to. Link miniobjc-clang for these.
//
// An Objective-C exception is a C++ exception, a std::exception. `@catch` also sees a
// miniobjc::Error, as an NSException.
#pragma once

#include <objc/objc.h>

/// Retains `exception` until it has been handled.
OBJC_EXPORT __attribute__((noreturn)) void objc_exception_throw(id exception);
OBJC_EXPORT __attribute__((noreturn)) void objc_exception_rethrow(void);
OBJC_EXPORT id objc_begin_catch(void* unwindHeader);
OBJC_EXPORT void objc_end_catch(void);
OBJC_EXPORT __attribute__((noreturn)) void objc_terminate(void);

/// Sees each object that is about to be thrown, and returns the one to throw.
typedef id (*objc_exception_preprocessor)(id exception);
/// Nonzero if `@catch (cls*)` is to take `exception`.
typedef int (*objc_exception_matcher)(Class cls, id exception);
/// Runs before the program ends with a report of the exception.
typedef void (*objc_uncaught_exception_handler)(id exception);

/// Each returns the former function.
OBJC_EXPORT objc_exception_preprocessor
objc_setExceptionPreprocessor(objc_exception_preprocessor function);
OBJC_EXPORT objc_exception_matcher objc_setExceptionMatcher(objc_exception_matcher function);
OBJC_EXPORT objc_uncaught_exception_handler
objc_setUncaughtExceptionHandler(objc_uncaught_exception_handler handler);
