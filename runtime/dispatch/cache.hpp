// The method cache: for each class, a table from selector to IMP that is read with no lock.
//
//     cls->cache --> | offsetMask | outgrown || key | imp || key | imp || ...
//
// A key's address, masked, is the offset of its first bucket; a search goes on from there until it
// finds the key or an empty bucket. Three rules make that safe while another thread writes:
//
// 1. A bucket's key is written once. So a reader never pairs one selector with another's IMP.
// 2. To forget an entry, its IMP is set to null, which a reader takes as a miss.
// 3. A table that is outgrown is kept until the class goes, since a reader may still be in it.
//    Each is half the size of the next, so together they are smaller than the live one.
//
// A key is a SEL or a TypedSelector. Locking: all but cacheFind need Runtime.
#pragma once

#include "base/trace.hpp"
#include "classes/objc_class.hpp"

namespace miniobjc::runtime {

inline IMP cacheFind(Class cls, const void* key) noexcept {
    detail::Cache* table = isTracing() ? cls->data->cache.load() : cls->cache.load();
    // What is no class may have a null here. It is caught after the miss.
    for (auto offset = reinterpret_cast<std::uintptr_t>(key); table != nullptr;
         offset += sizeof(detail::CacheBucket)) {
        const detail::CacheBucket& bucket = table->bucketAt(offset);
        const void* found = bucket.key.load();
        if (found == nullptr) {
            break;
        }
        if (found == key) {
            return bucket.imp.load();
        }
    }
    return nullptr;
}

/// Does nothing until the class's +initialize has finished: a send that hits the cache would not
/// wait for it. `key` is `selector` itself or one of its TypedSelectors.
void cacheFill(Class cls, const void* key, SEL selector, IMP imp) noexcept;

// These three reach `cls` and all classes below it.

/// Forgets one selector, so that a swizzle leaves every other entry warm.
void invalidateCaches(Class cls, SEL selector) noexcept;
/// After a method is added, each resolver gets a new chance at the selectors that it missed.
void forgetCachedMisses(Class cls) noexcept;
void flushCaches(Class cls) noexcept;

/// For a trace: each selector that has an entry, once, and the number of buckets.
std::vector<SEL> cachedSelectors(Class cls);
std::size_t cacheCapacity(Class cls) noexcept;

void giveEmptyCache(Class cls) noexcept;
/// Only once the class is unreachable.
void freeCaches(Class cls) noexcept;

}  // namespace miniobjc::runtime
