// The basic types of Apple's runtime API. Valid as C11, C++ and Objective-C.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define OBJC_EXTERN extern "C"
#else
#define OBJC_EXTERN extern
#endif
#define OBJC_EXPORT OBJC_EXTERN __attribute__((visibility("default")))

// Calls that would unbalance ARC's counting are hidden from it, as on Apple's systems.
#if defined(__OBJC__) && defined(__clang__)
#define OBJC_RETURNS_RETAINED __attribute__((ns_returns_retained))
#if __has_feature(objc_arc)
#define OBJC_ARC_UNAVAILABLE __attribute__((unavailable("not available under ARC")))
#endif
#else
#define OBJC_RETURNS_RETAINED
#endif
#ifndef OBJC_ARC_UNAVAILABLE
#define OBJC_ARC_UNAVAILABLE
#endif

/// Any object. Its first word is a packed isa, not a class pointer: ask object_getClass.
typedef struct objc_object* id;
typedef struct objc_class* Class;
/// An interned method name: two selectors are equal exactly when their pointers are.
typedef struct objc_selector* SEL;
/// A method's code. Cast it to `Result (*)(id self, SEL _cmd, ...your arguments)` to call it.
typedef void (*IMP)(void);

typedef bool BOOL;
#ifdef __OBJC__
#define YES __objc_yes
#define NO __objc_no
#else
#define YES true
#define NO false
#endif

#ifdef __cplusplus
#define nil nullptr
#define Nil nullptr
#else
#define nil NULL
#define Nil NULL
#endif

/// Interns a copy of `name`. Selectors live for ever.
OBJC_EXPORT SEL sel_registerName(const char* name);
/// Another name for sel_registerName.
OBJC_EXPORT SEL sel_getUid(const char* name);
OBJC_EXPORT const char* sel_getName(SEL selector);
/// Whether `selector` came from sel_registerName.
OBJC_EXPORT BOOL sel_isMapped(SEL selector);

OBJC_EXPORT const char* object_getClassName(id object);
/// The `extraBytes` that were asked for when `object` was allocated.
OBJC_EXPORT void* object_getIndexedIvars(id object);
