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
struct FoundSetter : boost::intrusive_ref_counter<FoundSetter, boost::thread_unsafe_counter> {
    FoundSetter(id self, SEL selector);
    ~FoundSetter();

    std::uintptr_t object;  // Disguised.
    SEL selector;
    ClassOverride found;
    ChangePlan plan;
};
using FoundSetterRef = boost::intrusive_ptr<const FoundSetter>;

class ObservedSetter {
public:
    explicit ObservedSetter(FoundSetterRef found) noexcept
        : hearers(found != nullptr ? &found->plan : nullptr), found_(std::move(found)) {}

    explicit operator bool() const noexcept { return found_ != nullptr; }
    const Override& entry() const noexcept { return found_->found.entry; }

    /// The real setter as it is now, so that a swizzle is seen.
    IMP originalImp(id self, SEL selector) const {
        const ClassOverride& found = found_->found;
        if (found.originalImp == nullptr || !found.stamp.holdsFor(self->getIsa())) [[unlikely]] {
            return lookUpImpOrForward({self, selector, found.original});
        }
        return found.originalImp;
    }

    const ChangePlan* const hearers;

private:
    FoundSetterRef found_;
};

FoundSetterRef searchObservedSetter(id self, SEL selector);

/// Empty after an error: `selector` is not the name of a setter that notifies.
[[gnu::always_inline]] inline ObservedSetter findObservedSetter(id self, SEL selector) {
    const FoundSetter* kept = memoFor<FoundSetterRef>(self, selector).get();
    if (kept == nullptr || kept->object != disguise(self) || kept->selector != selector ||
        !kept->found.stamp.holdsFor(self->getIsa()) || !kept->plan.hearers.audience.isCurrent())
        [[unlikely]] {
        return ObservedSetter(searchObservedSetter(self, selector));
    }
    return ObservedSetter(kept);
}

}  // namespace miniobjc::runtime
