// How a class that holds objects out of sight of any ivar, such as an array, tells the search for
// retain cycles what it holds.
#pragma once

#include <string>
#include <vector>

#include "values/method_call.hpp"

namespace miniobjc::runtime {

struct StrongReference {
    std::string label;    // Follows the owner's name in a path: ".child", "[2]".
    UnretainedId target;  // May be nil.
};
using StrongReferences = std::vector<StrongReference>;

/// Adds to `found`. It must send no message and take no lock.
using ListReferences = void (*)(id object, StrongReferences& found);

/// `cls` must be one that is never disposed of.
MINIOBJC_EXPORT void declareHeldObjects(Class cls, ListReferences list);
/// What `cls` itself has declared, or null.
ListReferences heldObjectsOf(Class cls) noexcept;

}  // namespace miniobjc::runtime
