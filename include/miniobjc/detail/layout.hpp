// The few facts about objects, classes and caches that a send, a retain and a release need in
// order to be inline. The runtime checks its own structures against these at compile time.
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

#include <miniobjc/detail/isa_fields.h>
#include <miniobjc/detail/visibility.hpp>

struct objc_object;
struct objc_class;
struct objc_selector;

namespace miniobjc::runtime {
struct Signature;
}

namespace miniobjc::detail {

using Imp = void (*)();

struct IsaField {
    std::string_view name;
    int width;
};

#define MINIOBJC_DESCRIBE_FIELD(name, width) IsaField{#name, width},
constexpr IsaField isaFields[] = {
    MINIOBJC_ISA_FIELDS(MINIOBJC_DESCRIBE_FIELD, MINIOBJC_ISA_CLASS_BITS)};
#undef MINIOBJC_DESCRIBE_FIELD

/// The bits of the isa word that a field takes.
constexpr std::uintptr_t isaMask(std::string_view name) noexcept {
    int first = 0;
    const IsaField* field = isaFields;
    for (; field->name != name; ++field) {
        first += field->width;
    }
    return ((std::uintptr_t{1} << field->width) - 1) << first;
}

constexpr std::uintptr_t isaNonpointer = isaMask("nonpointer");
constexpr std::uintptr_t isaClassMask = isaMask("shiftcls");
constexpr std::uintptr_t isaDeallocating = isaMask("deallocating");
constexpr std::uintptr_t isaCountOne = isaMask("extra_rc") & -isaMask("extra_rc");
/// A bit of `magic` that is otherwise clear. It is set while C++ constructors or destructors run,
/// if some of the object's members may then be there and others not.
constexpr std::uintptr_t isaUnsettled = std::uintptr_t{1} << 49;

/// The class flags that send a retain or a release out of line: +initialize has not finished,
/// the class has its own retain or release, or it is being traced.
constexpr std::uintptr_t slowCountingFlags = 0b111;

/// A selector together with a caller's idea of its signature. It is a cache key of its own: the
/// signature is checked when the cache is filled, so a cache hit needs no check.
struct alignas(16) TypedSelector {
    objc_selector* selector;
    const runtime::Signature* signature;
};

struct bucket_t {
    std::atomic<const void*> _key;  // A SEL, or a TypedSelector.
    std::atomic<Imp> _imp;
};

/// What lies just before a cache's first bucket. runtime/core/messaging/cache.hpp explains.
struct BucketsPrefix {
    bucket_t* outgrown;
    std::uintptr_t offsetMask;  // cache_t::_mask * sizeof(bucket_t)
};

inline BucketsPrefix& prefixOf(bucket_t* buckets) noexcept {
    return reinterpret_cast<BucketsPrefix*>(buckets)[-1];
}

/// The bucket at `offset` bytes, which wraps round.
inline bucket_t& bucketAt(bucket_t* buckets, std::uintptr_t offset) noexcept {
    return *reinterpret_cast<bucket_t*>(reinterpret_cast<char*>(buckets) +
                                        (offset & prefixOf(buckets).offsetMask));
}

/// An objc_class, as far as inline code reads it.
struct ClassHead {
    std::atomic<std::uintptr_t> isa;
    std::atomic<objc_class*> superclass;
    std::atomic<bucket_t*> buckets;
    std::uint64_t maskAndOccupied;
    std::atomic<std::uintptr_t> bits;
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
