// The few facts about objects, classes and caches that a send, a retain and a release need in
// order to be inline. The runtime checks its own structures against these at compile time.
#pragma once

#include <atomic>
#include <cstdint>

#include <miniobjc/detail/visibility.hpp>

struct objc_object;
struct objc_class;
struct objc_selector;

namespace miniobjc::runtime {
struct Signature;
}

namespace miniobjc::detail {

using Imp = void (*)();

// The isa word; runtime/lifetime/isa.hpp has the picture.
constexpr std::uintptr_t isaNonpointer = 1;
constexpr std::uintptr_t isaDeallocating = std::uintptr_t{1} << 54;
constexpr std::uintptr_t isaCountOne = std::uintptr_t{1} << 56;
#ifdef __aarch64__
constexpr std::uintptr_t isaClassMask = 0x0000'ffff'ffff'fff8;
#else
constexpr std::uintptr_t isaClassMask = 0x0000'7fff'ffff'fff8;
#endif

/// The class flags that send a retain or a release out of line: +initialize has not finished,
/// the class has its own retain or release, or it is being traced.
constexpr std::uintptr_t slowCountingFlags = 0b111;

/// A selector together with a caller's idea of its signature. It is a cache key of its own: the
/// signature is checked when the cache is filled, so a cache hit needs no check.
struct alignas(16) TypedSelector {
    objc_selector* selector;
    const runtime::Signature* signature;
};

struct CacheBucket {
    std::atomic<const void*> key;
    std::atomic<Imp> imp;
};

/// The head of a method cache; the buckets follow it. runtime/dispatch/cache.hpp explains.
struct Cache {
    std::uintptr_t offsetMask;  // (buckets - 1) * sizeof(CacheBucket)
    Cache* outgrown;

    CacheBucket& bucketAt(std::uintptr_t offset) noexcept {
        return *reinterpret_cast<CacheBucket*>(reinterpret_cast<char*>(this + 1) +
                                               (offset & offsetMask));
    }
};

struct ClassHead {
    std::atomic<std::uintptr_t> isa;
    std::atomic<objc_class*> superclass;
    std::atomic<Cache*> cache;
    std::atomic<std::uintptr_t> flags;
};

/// False for nil and for a tagged pointer, neither of which has an isa to read.
inline bool isInMemory(const objc_object* object) noexcept {
    return object != nullptr && (reinterpret_cast<std::uintptr_t>(object) & 1) == 0;
}

inline std::atomic<std::uintptr_t>& isaWord(objc_object* object) noexcept {
    return *reinterpret_cast<std::atomic<std::uintptr_t>*>(object);
}

inline ClassHead* classInIsa(std::uintptr_t isa) noexcept {
    return reinterpret_cast<ClassHead*>(isa & isaClassMask);
}

}  // namespace miniobjc::detail
