// Moving one object to a subclass that the runtime has made for it.
#pragma once

#include <objc/objc.h>

#include <miniobjc/detail/visibility.hpp>

namespace miniobjc::runtime {

/// Refuses unless the object, which is not nil, could be an instance of `cls`.
MINIOBJC_EXPORT void checkMove(id object, Class cls);

/// Moves `object` from `expected` to `cls`, which must have the same layout. Returns false, with
/// nothing changed, if another thread has moved it first. Locking: the caller holds no lock.
MINIOBJC_EXPORT bool changeClassIfStill(id object, Class expected, Class cls);

/// The `-class` of a hidden subclass: what the class that the object had before calls itself.
MINIOBJC_EXPORT Class classBehindHiddenSubclass(id self, SEL selector);

}  // namespace miniobjc::runtime
