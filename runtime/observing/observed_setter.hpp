// What a notifying setter has to find out before it starts. One function serves every class and
// key, so all that it has to go by is `self` and `_cmd`.
//
// The search takes locks, costs more than a whole change that a closure hears, and nearly always
// ends as it did last time. So each thread keeps its recent answers, which is also what makes a
// LoneClosure worth preparing. One holds until its class or the audience changes.
#pragma once

#include "core/messaging/lookup.hpp"
#include "observing/change.hpp"
#include "observing/observed_class.hpp"

namespace miniobjc::runtime {

/// Only one thread ever has it. A setter holds on to it, since an inner one may take its place.
struct ObservedSetter : boost::intrusive_ref_counter<ObservedSetter, boost::thread_unsafe_counter> {
    ObservedSetter(id self, SEL selector);
    [[gnu::noinline]] ~ObservedSetter() = default;

    /// The real setter as it is now, so that a swizzle is seen.
    IMP originalImp(id self) const {
        if (found.originalImp == nullptr || !found.stamp.holdsFor(self->getIsa())) [[unlikely]] {
            return lookUpImpOrForward({self, selector, found.original});
        }
        return found.originalImp;
    }

    std::uintptr_t object;  // Disguised.
    SEL selector;
    ClassOverride found;
    ChangePlan plan;
};
using SetterRef = boost::intrusive_ptr<const ObservedSetter>;

[[gnu::noinline]] SetterRef searchObservedSetter(id self, SEL selector);

/// Null after an error: `selector` is not the name of a setter that notifies.
[[gnu::always_inline]] inline SetterRef findObservedSetter(id self, SEL selector) {
    const SetterRef* memo = memoFor<SetterRef>(self, selector);
    const ObservedSetter* kept = memo != nullptr ? memo->get() : nullptr;
    if (kept == nullptr || kept->object != disguise(self) || kept->selector != selector ||
        !kept->found.stamp.holdsFor(self->getIsa()) || !kept->plan.hearers.audience.isCurrent())
        [[unlikely]] {
        return searchObservedSetter(self, selector);
    }
    return kept;
}

}  // namespace miniobjc::runtime
