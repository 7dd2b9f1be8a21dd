// The frameworks are compiled Objective-C, and are loaded as a program's is, except that a
// class's members and categories wait until it is realized. Only those on NSObject do not.
#include <objc/objc-arc.h>

#include "compiled/images.hpp"
#include "compiled/sections.hpp"
#include "compiled/startup.hpp"
#include "core/classes/objc_class.hpp"
// These declare what frameworks/internals.hpp declares again.
#include "frameworks/internals.hpp"
#include "gcd/workers.hpp"
#include "values/collection.hpp"
#include "values/string.hpp"

MINIOBJC_DEFINE_IMAGE(miniobjc_frameworksImage, miniobjc);  // See frameworks/sections.ld.

// What clang makes of @[] and @{}.
extern "C" {
MINIOBJC_EXPORT id emptyArray asm("__NSArray0__");
MINIOBJC_EXPORT id emptyDictionary asm("__NSDictionary0__");
}

/// The linker sends the frameworks' calls here. Apple's Foundation does not use ARC, so an object
/// that it makes lives until the pool ends, even for a caller that does. Programs count on that.
extern "C" MINIOBJC_HIDDEN id __wrap_objc_autoreleaseReturnValue(id object) {
    return objc_autorelease(object);
}

namespace miniobjc::runtime {

void loadFrameworks() {
    loadFramework(miniobjc_frameworksImage);
}

void makeEmptyLiterals() {
    ::emptyArray = runtime::emptyArray();
    ::emptyDictionary = runtime::emptyDictionary();
}

}  // namespace miniobjc::runtime
