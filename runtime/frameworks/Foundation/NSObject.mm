// Core Foundation's counting. Compiled without ARC, whose own retains would show in the count.
#import <Foundation/NSObject.h>

#import <objc/objc-arc.h>

#include <algorithm>

#include "frameworks/Foundation/support.hpp"

using namespace miniobjc::frameworks;

/// Core Foundation's functions, unlike messages, do not take nil.
static id objectFor(const char* function, CFTypeRef object) {
    if (object == nullptr) {
        refuse(miniobjc::ErrorKind::InvalidArgument,
               formatted("*** %s() called with NULL ***", function));
    }
    return static_cast<id>(const_cast<void*>(object));
}

CFTypeRef CFRetain(CFTypeRef object) {
    return objc_retain(objectFor(__func__, object));
}

void CFRelease(CFTypeRef object) {
    objc_release(objectFor(__func__, object));
}

CFIndex CFGetRetainCount(CFTypeRef object) {
    return std::min<NSUInteger>([objectFor(__func__, object) retainCount], LONG_MAX);
}
