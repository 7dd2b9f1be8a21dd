#pragma once

#include <cstdint>

namespace miniobjc::runtime {

/// Where a library, a segment or a stack lies in memory.
struct AddressRange {
    std::uintptr_t begin = 0;
    std::uintptr_t end = 0;

    template <class T>
    bool contains(T* address) const noexcept {
        return reinterpret_cast<std::uintptr_t>(address) - begin < end - begin;
    }
};

}  // namespace miniobjc::runtime
