// Core Foundation's basic types. Each of its objects is an Objective-C object that ARC does not
// count: whoever gets one from a Create or Copy function owes it a CFRelease.
#pragma once

#include <MacTypes.h>
#include <objc/objc.h>

#define CF_EXPORT OBJC_EXPORT
#define CF_INLINE static inline
#ifdef __OBJC__
#define CF_BRIDGED_TYPE(Class) __attribute__((objc_bridge(Class)))
#define CF_BRIDGED_MUTABLE_TYPE(Class) __attribute__((objc_bridge_mutable(Class)))
#define CF_RETURNS_RETAINED __attribute__((cf_returns_retained))
#define CF_RETURNS_NOT_RETAINED __attribute__((cf_returns_not_retained))
#define CFSTR(text) ((__bridge CFStringRef) @"" text)
#else
#define CF_BRIDGED_TYPE(Class)
#define CF_BRIDGED_MUTABLE_TYPE(Class)
#define CF_RETURNS_RETAINED
#define CF_RETURNS_NOT_RETAINED
#endif

typedef unsigned char Boolean;
typedef long CFIndex;
typedef unsigned long CFOptionFlags;
typedef unsigned long CFHashCode;

typedef const void* CFTypeRef;
typedef const struct CF_BRIDGED_TYPE(NSString) __CFString* CFStringRef;
typedef const struct CF_BRIDGED_TYPE(NSArray) __CFArray* CFArrayRef;

/// There is only the default one.
typedef const struct __CFAllocator* CFAllocatorRef;
#define kCFAllocatorDefault ((CFAllocatorRef)0)
#define CFAllocatorGetDefault() kCFAllocatorDefault

// Unlike messages, these do not take NULL.
CF_EXPORT CFTypeRef CFRetain(CFTypeRef object);
CF_EXPORT void CFRelease(CFTypeRef object);
CF_EXPORT CFTypeRef CFAutorelease(CFTypeRef object);
CF_EXPORT CFIndex CFGetRetainCount(CFTypeRef object);
CF_EXPORT Boolean CFEqual(CFTypeRef one, CFTypeRef other);
CF_EXPORT CFHashCode CFHash(CFTypeRef object);

/// Writes the description to stderr.
CF_EXPORT void CFShow(CFTypeRef object);

typedef double CFTimeInterval;
/// Seconds since the start of 2001, in UTC.
typedef CFTimeInterval CFAbsoluteTime;
#define kCFAbsoluteTimeIntervalSince1970 978307200.0

CF_EXPORT CFAbsoluteTime CFAbsoluteTimeGetCurrent(void);
