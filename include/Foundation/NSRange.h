// Foundation's integers and ranges. Valid as C11, C++ and Objective-C.
#pragma once

#include <limits.h>

#include <objc/objc.h>

typedef long NSInteger;
typedef unsigned long NSUInteger;

#define NSIntegerMax LONG_MAX
#define NSIntegerMin LONG_MIN
#define NSUIntegerMax ULONG_MAX

/// The index of something that is not there.
static const NSInteger NSNotFound = NSIntegerMax;

/// Lets @(...) put a struct in an NSValue.
#ifdef __OBJC__
#define OBJC_BOXABLE __attribute__((objc_boxable))
#else
#define OBJC_BOXABLE
#endif

// NOLINTNEXTLINE(readability-identifier-naming): encodings show Apple's name.
typedef struct OBJC_BOXABLE _NSRange {
    NSUInteger location;
    NSUInteger length;
} NSRange;

static inline NSRange NSMakeRange(NSUInteger location, NSUInteger length) {
    const NSRange range = {location, length};
    return range;
}

/// The first index after the range.
static inline NSUInteger NSMaxRange(NSRange range) {
    return range.location + range.length;
}

static inline BOOL NSLocationInRange(NSUInteger location, NSRange range) {
    return location >= range.location && location - range.location < range.length;
}

static inline BOOL NSEqualRanges(NSRange one, NSRange other) {
    return one.location == other.location && one.length == other.length;
}

/// The smallest range that covers both.
static inline NSRange NSUnionRange(NSRange one, NSRange other) {
    const NSUInteger start = one.location < other.location ? one.location : other.location;
    const NSUInteger end = NSMaxRange(NSMaxRange(one) > NSMaxRange(other) ? one : other);
    return NSMakeRange(start, end - start);
}

/// {0, 0} if they share no index.
static inline NSRange NSIntersectionRange(NSRange one, NSRange other) {
    const NSUInteger start = one.location > other.location ? one.location : other.location;
    const NSUInteger end = NSMaxRange(NSMaxRange(one) < NSMaxRange(other) ? one : other);
    return start < end ? NSMakeRange(start, end - start) : NSMakeRange(0, 0);
}
