// An object's teardown releases what it owns, which may start another teardown inside it. A linked
// list of a million nodes would nest a million deep, and overflow the stack.
//
// So at a certain depth, or sooner if the stack runs low, an object that loses its last owner is
// only marked, and put in a queue. The deepest teardown works that queue off after its own object
// has been destructed, and before it returns. It frees nothing until then, since a dealloc may
// still look back at its owner. Those further out see no difference.
#pragma once

#include <cstddef>

#include <objc/objc.h>
#include <miniobjc/detail/visibility.hpp>

namespace miniobjc::runtime {

constexpr std::size_t maxTeardownDepth = 1000;

/// Calls `destroy` on an object that has had its last release: now, unless that would be too deep.
MINIOBJC_EXPORT void tearDownOrDefer(id object, void (*destroy)(id object));

/// The same for a class's own `release`, which may call dealloc without telling us.
void releaseOrDefer(id object, void (*release)(id object));

/// Whether it is time to stop nesting. Also true on a stack whose size nobody knows.
MINIOBJC_EXPORT bool isStackLow() noexcept;

/// Null unless this thread is in its deepest teardown.
extern constinit thread_local struct Backlog* teardownBacklog;

/// False if the memory cannot be kept until the backlog is done.
bool tryFreeAfterBacklog(id object) noexcept;

}  // namespace miniobjc::runtime
