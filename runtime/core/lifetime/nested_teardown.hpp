// An object's teardown releases what it owns, which may start another teardown inside it. A linked
// list of a million nodes would nest a million deep, and overflow the stack.
//
// So at a certain depth, an object that loses its last owner is only marked, and put in a queue.
// The deepest teardown works that queue off after its own object has gone, and before it returns.
// Those further out see no difference.
#pragma once

#include <cstddef>

#include <objc/objc.h>
#include <miniobjc/detail/visibility.hpp>

namespace miniobjc::runtime {

constexpr std::size_t maxTeardownDepth = 1000;

/// Calls `destroy` on an object that has had its last release: now, unless that would be too deep.
MINIOBJC_EXPORT void tearDownOrDefer(id object, void (*destroy)(id object));

}  // namespace miniobjc::runtime
