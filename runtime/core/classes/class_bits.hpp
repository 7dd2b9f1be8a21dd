// The fifth word of a class: the address of its class_rw_t, and in the bits that an address leaves
// free, the flags that a retain, an alloc or a release must know without a further load.
//
//   63          48 47                                   3 2     0
//  +--------------+--------------------------------------+-------+
//  |    flags     |             class_rw_t*              | flags |
//  +--------------+--------------------------------------+-------+
#pragma once

#include <atomic>
#include <cstdint>

#include <miniobjc/detail/layout.hpp>

namespace miniobjc::runtime {

struct class_rw_t;

constexpr std::uintptr_t FAST_DATA_MASK = detail::isaClassMask;

struct ClassFlag {
    enum : std::uintptr_t {
        // Any of the first three keeps retain and release off the inline path.
        Uninitialized = 1UL << 0,
        CustomRR = 1UL << 1,  // Overrides retain, release or one of their relatives.
        Traced = 1UL << 2,

        CustomAlloc = 1UL << 48,
        CustomDealloc = 1UL << 49,
        HasCxxCtor = 1UL << 50,
        HasCxxDtor = 1UL << 51,
        RawIsa = 1UL << 52,
        Immortal = 1UL << 53,  // Instances ignore retain and release.
        ForbidsAssociations = 1UL << 54,

        Meta = 1UL << 55,
        UnderConstruction = 1UL << 56,
        Disposable = 1UL << 57,          // Made at run time. It counts its instances.
        GoesWithSuperclass = 1UL << 58,  // The runtime's own subclass, which keeps no class alive.
        OfOneObject = 1UL << 59,         // One of those, made by extendObject.
        HasOddSizedInstances = 1UL << 60,
        Builtin = 1UL << 61,
        Watched = 1UL << 62,              // Some of its instances were allocated after watchMemory.
        HasForwardingMethod = 1UL << 63,  // So a cached _objc_msgForward need not be a miss.

        Inherited = CustomRR | CustomAlloc | CustomDealloc | HasCxxCtor | HasCxxDtor | RawIsa |
                    Immortal | ForbidsAssociations | HasForwardingMethod,
    };
};
static_assert((ClassFlag::Uninitialized | ClassFlag::CustomRR | ClassFlag::Traced) ==
              detail::slowCountingFlags);

struct class_data_bits_t {
    std::atomic<std::uintptr_t> bits;

    class_rw_t* data() const noexcept {
        return reinterpret_cast<class_rw_t*>(bits & FAST_DATA_MASK);
    }

    std::uintptr_t flags() const noexcept { return bits & ~FAST_DATA_MASK; }
    void set(std::uintptr_t flags) noexcept { bits |= flags; }
    void clear(std::uintptr_t flags) noexcept { bits &= ~flags; }
};

}  // namespace miniobjc::runtime
