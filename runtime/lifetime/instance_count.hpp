// How many instances a class has, so that disposing of it can be refused while it has any.
//
// One shared counter would be a cache line that every allocating thread fights over. So each
// disposable class has a slot number, each thread keeps its own tally in that slot, and only the
// rare question "how many?" adds them up.
#pragma once

#include <atomic>
#include <cstddef>
#include <span>

#include "classes/objc_class.hpp"

namespace miniobjc::runtime {

std::size_t allocateCountSlot();
void freeCountSlot(std::size_t slot) noexcept;

/// This thread's tally, by slot. Only this thread writes to it.
inline constinit thread_local std::span<std::atomic<std::ptrdiff_t>> ownCounts;

void countInNewSlot(std::size_t slot, std::ptrdiff_t change) noexcept;

/// `cls` must be disposable.
inline void countInstances(Class cls, std::ptrdiff_t change) noexcept {
    const std::size_t slot = cls->data->countSlot;
    if (slot < ownCounts.size()) [[likely]] {
        std::atomic<std::ptrdiff_t>& count = ownCounts[slot];
        count.store(count.load() + change, std::memory_order_release);  // Pairs with Counts::total.
    } else {
        countInNewSlot(slot, change);
    }
}

std::ptrdiff_t instanceCount(Class cls) noexcept;

}  // namespace miniobjc::runtime
