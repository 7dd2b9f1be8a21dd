// What a notifying setter has to find out before it starts. One function serves every class and
// key, so all that it has to go by is `self` and `_cmd`.
#pragma once

#include "core/messaging/cache.hpp"
#include "core/messaging/lookup.hpp"
#include "observing/change.hpp"
#include "observing/observed_class.hpp"

namespace miniobjc::runtime {

struct ObservedSetter {
    const Override* entry = nullptr;
    Class original = Nil;  // The class that has the real setter.
    Hearers hearers;

    explicit operator bool() const noexcept { return entry != nullptr; }

    /// The real setter. It is looked up afresh, so that a swizzle is seen.
    IMP originalImp(id self, SEL selector) const {
        const IMP imp = cacheFind(original, selector);
        return imp != nullptr ? imp : lookUpImpOrForward({self, selector, original});
    }
};

/// Empty after an error: `selector` is not the name of a setter that notifies.
ObservedSetter findObservedSetter(id self, SEL selector);

}  // namespace miniobjc::runtime
