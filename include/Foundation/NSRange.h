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

typedef struct _NSRange {  // NOLINT(readability-identifier-naming): encodings show Apple's name.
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
