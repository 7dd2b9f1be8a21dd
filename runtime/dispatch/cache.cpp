#include "dispatch/cache.hpp"

#include <cstdlib>
#include <utility>

#include <objc/message.h>
#include <objc/objc-internal.h>

#include "base/trace.hpp"
#include "classes/registry.hpp"
#include "dispatch/typed_selector.hpp"

using miniobjc::detail::Cache;
using miniobjc::detail::CacheBucket;

/// A real table of one empty bucket, so that a reader needs no test for "no cache yet".
struct EmptyCache {
    Cache head;
    CacheBucket bucket;
};
OBJC_EXPORT EmptyCache _objc_empty_cache;
constinit EmptyCache _objc_empty_cache{};

namespace miniobjc::runtime {
namespace {

constexpr std::size_t firstCapacity = 4;

std::size_t capacityOf(const Cache& cache) noexcept {
    return cache.offsetMask / sizeof(CacheBucket) + 1;
}

/// The bucket that holds `key`, or else the empty one where it belongs.
CacheBucket& bucketFor(Cache& cache, const void* key) noexcept {
    auto offset = reinterpret_cast<std::uintptr_t>(key);
    while (cache.bucketAt(offset).key != key && cache.bucketAt(offset).key != nullptr) {
        offset += sizeof(CacheBucket);
    }
    return cache.bucketAt(offset);
}

/// As in objc4, the new table starts empty: entries that are still in use soon come back.
bool grow(Class cls) noexcept {
    ClassData& data = *cls->data;
    Cache* former = data.cache;
    const std::size_t capacity = std::max(firstCapacity, 2 * capacityOf(*former));
    auto* cache =
        static_cast<Cache*>(std::calloc(1, sizeof(Cache) + capacity * sizeof(CacheBucket)));
    if (cache == nullptr) {
        return false;
    }
    *cache = {(capacity - 1) * sizeof(CacheBucket), former};
    data.cacheOccupied = 0;
    data.cacheHasMisses = false;
    data.cache = cache;
    if (!isTracing()) {
        cls->cache = cache;  // Otherwise every send must miss, in order to reach its trace points.
    }
    trace({.kind = Trace::CacheGrown, .cls = cls, .number = capacity});
    return true;
}

bool forget(CacheBucket& bucket) noexcept {
    return bucket.imp != nullptr && bucket.imp.exchange(nullptr) != nullptr;
}

void flush(Class cls) noexcept {
    Cache& cache = *cls->data->cache.load();
    bool hadEntries = false;
    for (std::size_t index = 0; index < capacityOf(cache); ++index) {
        hadEntries |= forget(cache.bucketAt(index * sizeof(CacheBucket)));
    }
    cls->data->cacheHasMisses = false;
    if (hadEntries) {
        trace({.kind = Trace::CacheFlushed, .cls = cls});
    }
}

}  // namespace

void cacheFill(Class cls, const void* key, SEL selector, IMP imp) noexcept {
    runtimeLock.assertHeld();
    if (cls->hasAny(ClassFlag::Uninitialized)) {
        return;
    }
    ClassData& data = *cls->data;
    if (bucketFor(*data.cache, key).key == nullptr) {
        const bool hasRoom = (data.cacheOccupied + 1) * 4 <= capacityOf(*data.cache) * 3;
        if (!hasRoom && !grow(cls)) {
            return;
        }
        ++data.cacheOccupied;
    }
    CacheBucket& bucket = bucketFor(*data.cache, key);
    bucket.key = key;
    bucket.imp = imp;

    const bool isMiss = imp == _objc_msgForward;
    data.cacheHasMisses |= isMiss;
    trace({.kind = Trace::CacheFilled, .cls = cls, .selector = selector, .number = isMiss});
}

void invalidateCaches(Class cls, SEL selector) noexcept {
    const auto typedSelectors = typedSelectorsOf(selector);
    forEachInSubtree(cls, [&](Class each) {
        Cache& cache = *each->data->cache.load();
        bool hadEntry = forget(bucketFor(cache, selector));
        for (const detail::TypedSelector* typed : typedSelectors) {
            hadEntry |= forget(bucketFor(cache, typed));
        }
        if (hadEntry) {
            trace({.kind = Trace::CacheFlushed, .cls = each, .selector = selector});
        }
    });
}

void forgetCachedMisses(Class cls) noexcept {
    forEachInSubtree(cls, [](Class each) {
        if (each->data->cacheHasMisses) {
            flush(each);
        }
    });
}

void flushCaches(Class cls) noexcept {
    forEachInSubtree(cls, flush);
}

std::vector<SEL> cachedSelectors(Class cls) {
    std::vector<SEL> selectors;
    Cache& cache = *cls->data->cache.load();
    for (std::size_t index = 0; index < capacityOf(cache); ++index) {
        const CacheBucket& bucket = cache.bucketAt(index * sizeof(CacheBucket));
        SEL selector = bucket.imp != nullptr ? selectorOfKey(bucket.key) : nullptr;
        if (selector != nullptr && std::count(selectors.begin(), selectors.end(), selector) == 0) {
            selectors.push_back(selector);
        }
    }
    return selectors;
}

std::size_t cacheCapacity(Class cls) noexcept {
    return cls->data->cache != &_objc_empty_cache.head ? capacityOf(*cls->data->cache) : 0;
}

void giveEmptyCache(Class cls) noexcept {
    cls->cache = cls->data->cache = &_objc_empty_cache.head;
}

void freeCaches(Class cls) noexcept {
    for (Cache* cache = cls->data->cache; cache != &_objc_empty_cache.head;) {
        std::free(std::exchange(cache, cache->outgrown));
    }
}

}  // namespace miniobjc::runtime

using namespace miniobjc::runtime;

void _objc_flush_caches(Class cls) {
    if (cls != Nil) {
        const LockedClass locked(cls);
        flushCaches(cls);
        flushCaches(cls->metaclass());
        return;
    }
    const std::lock_guard guard(runtimeLock);
    for (Class each : allClasses()) {
        flush(each);
    }
}
