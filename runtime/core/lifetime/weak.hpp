// Weak references. The side table lists, for each object, the variables that point to it weakly.
//
// A load retains the object under its stripe's lock, and teardown zeroes the variables under the
// same lock before the memory is freed. So a load either finds nil, or finds memory that is still
// there; and then its retain fails if the last release has already happened.
#pragma once

#include <objc/objc.h>

namespace miniobjc::runtime {

/// Locking: the caller holds the object's side table.
void zeroWeakReferences(id object) noexcept;

}  // namespace miniobjc::runtime
