// Lets a host supply the memory of instances. Not part of <miniobjc/miniobjc.hpp>.
#pragma once

#include <cstddef>

#include <miniobjc/detail/visibility.hpp>

namespace miniobjc {

/// Both functions are called on any thread, up to the last exit handler, and must make no objects.
struct InstanceAllocator {
    /// Null if it cannot. `alignment` is a power of two, and `size` a multiple of it.
    void* (*allocate)(std::size_t size, std::size_t alignment, void* context);
    void (*deallocate)(void* memory, void* context);
    void* context = nullptr;
};

/// Call it once, before the first object is made; later it is an error, and gives false. So every
/// instance goes back to the allocator that made it. The runtime's tables still come from malloc.
///
/// When `allocate` gives null for a class of yours, the error handler gets OutOfMemory and the
/// result is empty. A built-in class's instance comes from malloc instead, so that no method of the
/// runtime's fails halfway.
MINIOBJC_EXPORT bool setInstanceAllocator(const InstanceAllocator& allocator);

}  // namespace miniobjc
