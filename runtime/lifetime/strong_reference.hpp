// How a part of the runtime that holds objects out of sight of any ivar, such as an array, tells
// the search for retain cycles what it holds.
#pragma once

#include <string>
#include <vector>

#include <objc/objc.h>

namespace miniobjc::runtime {

struct StrongReference {
    std::string label;  // Follows the owner's name in a path: ".child", "[2]".
    id target;          // May be nil.
};
using StrongReferences = std::vector<StrongReference>;

/// Adds to `found`. It must send no message and take no lock.
using ListReferences = void (*)(id object, StrongReferences& found);

}  // namespace miniobjc::runtime
