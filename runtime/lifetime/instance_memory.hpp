// The memory of instances, and the books that are kept on it: how many instances a class has, and
// how much room each really has.
#pragma once

#include <algorithm>
#include <cstddef>

#include "classes/encoding.hpp"
#include "classes/objc_class.hpp"

namespace miniobjc::runtime {

inline std::size_t allocationSize(Class cls, std::size_t extraBytes = 0) noexcept {
    return std::max<std::size_t>(16, roundUp(cls->data->instanceSize, sizeof(id)) + extraBytes);
}

/// The isa of a new instance of `cls`.
isa_t initialIsa(Class cls) noexcept;

/// Zero-filled, with its isa, but with no constructor run. Throws std::bad_alloc.
MINIOBJC_EXPORT id allocateInstance(Class cls, std::size_t extraBytes = 0);
void freeInstance(id object) noexcept;

/// Enters an object that has `room` bytes in the books of `cls`, or takes it out again.
void enrolInstance(id object, Class cls, std::size_t room);
void retireInstance(id object, Class cls) noexcept;

std::size_t roomOf(id object) noexcept;

}  // namespace miniobjc::runtime
