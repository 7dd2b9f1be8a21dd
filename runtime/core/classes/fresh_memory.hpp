// Memory whose addresses are never used twice, and that reads as zeros once it has been freed.
// Classes live in it, so that a pointer to one that has gone can always be told from a good one.
#pragma once

#include <cstddef>

namespace miniobjc::runtime {

/// Zero-filled, and aligned as malloc's is. Throws std::bad_alloc.
void* allocateFresh(std::size_t size);
void freeFresh(void* memory) noexcept;

}  // namespace miniobjc::runtime
