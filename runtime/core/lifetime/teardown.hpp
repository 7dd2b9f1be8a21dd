// The end of an object, in Apple's order:
//
//     last release         marks it deallocating; weak loads give nil from here on
//     dealloc              subclass first, each ending in its superclass's
//     rootDealloc          frees it at once if its isa shows nothing to clean up; otherwise
//       object_dispose
//         objc_destructInstance
//           object_cxxDestruct             ivars, subclass first
//           _object_remove_associations    associated objects
//           clearDeallocating              weak variables, and the side table's count
//         free
//
// Each step runs even if an earlier one throws.
#pragma once

#include <objc/objc.h>

#include "core/base/cleanup.hpp"

namespace miniobjc::runtime {

void object_cxxDestruct(id object, FirstException& thrown);
/// Destroys only the ivars that `cls` and its ancestors declare.
void object_cxxDestructFromClass(id object, Class cls, FirstException& thrown);

}  // namespace miniobjc::runtime
