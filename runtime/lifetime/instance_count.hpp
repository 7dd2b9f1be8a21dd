// How many instances a class has, so that disposing of it can be refused while it has any.
//
// One shared counter would be a cache line that every allocating thread fights over. So each
// disposable class has a slot number, each thread keeps its own tally in that slot, and only the
// rare question "how many?" adds them up.
#pragma once

#include <cstddef>

#include <objc/objc.h>

namespace miniobjc::runtime {

std::size_t allocateCountSlot();
void freeCountSlot(std::size_t slot) noexcept;

/// `cls` must be disposable.
void countInstances(Class cls, std::ptrdiff_t change) noexcept;
std::ptrdiff_t instanceCount(Class cls) noexcept;

}  // namespace miniobjc::runtime
