// The everyday macros, NSLog, and the names of things as strings.
#pragma once

#include <stdarg.h>

#include <AvailabilityMacros.h>
#include <Foundation/NSGeometry.h>
#include <Foundation/NSRange.h>
#include <Foundation/apple_libc.h>
#include <MacTypes.h>

#define FOUNDATION_EXPORT OBJC_EXPORT
#define FOUNDATION_EXTERN OBJC_EXTERN
#define FOUNDATION_IMPORT OBJC_EXTERN
#define FOUNDATION_STATIC_INLINE static inline
#define NS_INLINE static inline __attribute__((always_inline))
#define NS_BLOCKS_AVAILABLE 1

// In `typedef NS_ENUM(NSInteger, Mood) {...};` the typedef ends early, and the enum follows it.
#define NS_ENUM(Type, Name) \
    enum Name : Type Name;  \
    enum Name : Type
#pragma clang diagnostic ignored "-Welaborated-enum-base"  // Standard C++ has no such typedef.
#define NS_CLOSED_ENUM NS_ENUM
// A plain integer, since in C++ the result of `a | b` does not convert back to an enum.
#define NS_OPTIONS(Type, Name) \
    Type Name;                 \
    enum __attribute__((flag_enum)) : Type

#define NS_ASSUME_NONNULL_BEGIN _Pragma("clang assume_nonnull begin")
#define NS_ASSUME_NONNULL_END _Pragma("clang assume_nonnull end")

#define NS_DESIGNATED_INITIALIZER __attribute__((objc_designated_initializer))
#define NS_UNAVAILABLE __attribute__((unavailable))
#define NS_REQUIRES_NIL_TERMINATION __attribute__((sentinel(0, 1)))
#define NS_REQUIRES_SUPER __attribute__((objc_requires_super))
#define NS_FORMAT_FUNCTION(text, first) __attribute__((format(__NSString__, text, first)))
#define NS_ROOT_CLASS __attribute__((objc_root_class))
#define NS_NOESCAPE __attribute__((noescape))
#define NS_RETURNS_RETAINED __attribute__((ns_returns_retained))
#define NS_RETURNS_NOT_RETAINED __attribute__((ns_returns_not_retained))
#define NS_RETURNS_INNER_POINTER __attribute__((objc_returns_inner_pointer))
#define NS_VALID_UNTIL_END_OF_SCOPE __attribute__((objc_precise_lifetime))
#define NS_FORMAT_ARGUMENT(index) __attribute__((format_arg(index)))
#define NS_RELEASES_ARGUMENT __attribute__((ns_consumed))
#define NS_REPLACES_RECEIVER __attribute__((ns_consumes_self)) NS_RETURNS_RETAINED
#define NS_REQUIRES_PROPERTY_DEFINITIONS __attribute__((objc_requires_property_definitions))
#define NS_PROTOCOL_REQUIRES_EXPLICIT_IMPLEMENTATION \
    __attribute__((objc_protocol_requires_explicit_implementation))
#define NS_AUTOMATED_REFCOUNT_UNAVAILABLE OBJC_ARC_UNAVAILABLE
#define NS_NONATOMIC_IOSONLY nonatomic
#define NS_HEADER_AUDIT_BEGIN(...) NS_ASSUME_NONNULL_BEGIN
#define NS_HEADER_AUDIT_END(...) NS_ASSUME_NONNULL_END
#define NS_ERROR_ENUM(domain, Name) NS_ENUM(NSInteger, Name)

#define NS_DURING @try {
#define NS_HANDLER \
    }              \
    @catch (NSException * localException) {
#define NS_ENDHANDLER }

// These speak to Swift, or of Apple's systems.
#define NS_SWIFT_NAME(...)
#define NS_SWIFT_UNAVAILABLE(...)
#define NS_AVAILABLE(...)
#define NS_AVAILABLE_IOS(...)
#define NS_AVAILABLE_MAC(...)
#define NS_CLASS_AVAILABLE(...)
#define NS_CLASS_AVAILABLE_IOS(...)
#define NS_CLASS_AVAILABLE_MAC(...)
#define NS_CLASS_DEPRECATED_IOS(...)
#define NS_DEPRECATED(...)
#define NS_DEPRECATED_IOS(...)
#define NS_DEPRECATED_MAC(...)
#define NS_ENUM_AVAILABLE(...)
#define NS_ENUM_AVAILABLE_IOS(...)
#define NS_ENUM_DEPRECATED_IOS(...)
#define NS_EXTENSION_UNAVAILABLE(...)
#define NS_EXTENSION_UNAVAILABLE_IOS(...)
#define NS_REFINED_FOR_SWIFT
#define NS_SWIFT_NOTHROW
#define NS_SWIFT_SENDABLE
#define NS_SWIFT_UI_ACTOR
#define NS_STRING_ENUM
#define NS_EXTENSIBLE_STRING_ENUM
#define NS_TYPED_ENUM
#define NS_TYPED_EXTENSIBLE_ENUM

// From Apple's <sys/cdefs.h>. Not __used or __nonnull, which mean something else to glibc.
#ifndef __unused
#define __unused __attribute__((unused))
#endif
#define __deprecated DEPRECATED_ATTRIBUTE
#define __deprecated_msg(message) DEPRECATED_MSG_ATTRIBUTE(message)
#define __unavailable UNAVAILABLE_ATTRIBUTE
#define __nullable _Nullable
#define __null_unspecified _Null_unspecified

// Each argument is evaluated once. `n` keeps the variables of nested uses apart.
#define MINIOBJC_PICK(a, op, b, n) MINIOBJC_PICK_NUMBERED(a, op, b, n)
#define MINIOBJC_PICK_NUMBERED(a, op, b, n)           \
    __extension__({                                   \
        __typeof__(a) _left##n = (a);                 \
        __typeof__(b) _right##n = (b);                \
        _left##n op _right##n ? _left##n : _right##n; \
    })
#ifndef MIN
#define MIN(a, b) MINIOBJC_PICK(a, <, b, __COUNTER__)
#endif
#ifndef MAX
#define MAX(a, b) MINIOBJC_PICK(a, >=, b, __COUNTER__)
#endif
#ifndef ABS
#define ABS(a)                            \
    __extension__({                       \
        __typeof__(a) _signed = (a);      \
        _signed < 0 ? -_signed : _signed; \
    })
#endif

@class NSString, Protocol;

NS_ASSUME_NONNULL_BEGIN

typedef double NSTimeInterval;

typedef NS_ENUM(NSInteger, NSComparisonResult) {
    NSOrderedAscending = -1,
    NSOrderedSame,
    NSOrderedDescending,
};

typedef NSComparisonResult (^NSComparator)(id one, id other);

/// Concurrent allows several threads; one is used.
typedef NS_OPTIONS(NSUInteger, NSEnumerationOptions) {
    NSEnumerationConcurrent = 1,
    NSEnumerationReverse = 2,
};

/// Every sort is stable.
typedef NS_OPTIONS(NSUInteger, NSSortOptions) {
    NSSortConcurrent = 1,
    NSSortStable = 16,
};

enum { kNilOptions = 0 };

/// Of the first type in `types`. It gives what follows that type.
FOUNDATION_EXPORT const char* NSGetSizeAndAlignment(const char* types, NSUInteger* _Nullable size,
                                                    NSUInteger* _Nullable alignment);

/// Writes the date, the process, the thread and then the text to stderr, as one line.
FOUNDATION_EXPORT void NSLog(NSString* format, ...) NS_FORMAT_FUNCTION(1, 2);
FOUNDATION_EXPORT void NSLogv(NSString* format, va_list arguments) NS_FORMAT_FUNCTION(1, 0);

// Each of these six gives nil for nil.
FOUNDATION_EXPORT NSString* NSStringFromSelector(SEL _Nullable selector);
FOUNDATION_EXPORT SEL NSSelectorFromString(NSString* _Nullable name);
FOUNDATION_EXPORT NSString* NSStringFromClass(Class _Nullable cls);
FOUNDATION_EXPORT Class _Nullable NSClassFromString(NSString* _Nullable name);
FOUNDATION_EXPORT NSString* NSStringFromProtocol(Protocol* _Nullable protocol);
FOUNDATION_EXPORT Protocol* _Nullable NSProtocolFromString(NSString* _Nullable name);

/// "{1, 2}", or "{{1, 2}, {3, 4}}" for a rectangle.
FOUNDATION_EXPORT NSString* NSStringFromRange(NSRange range);
FOUNDATION_EXPORT NSString* NSStringFromPoint(NSPoint point);
FOUNDATION_EXPORT NSString* NSStringFromSize(NSSize size);
FOUNDATION_EXPORT NSString* NSStringFromRect(NSRect rect);
#define NSStringFromCGPoint NSStringFromPoint
#define NSStringFromCGSize NSStringFromSize
#define NSStringFromCGRect NSStringFromRect

/// Takes the first numbers in the text, and 0 for any that is missing.
FOUNDATION_EXPORT NSRange NSRangeFromString(NSString* text);

NS_ASSUME_NONNULL_END
