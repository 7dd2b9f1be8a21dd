// What a notifying setter has to find out before it starts: its key, the real setter, and who is
// listening. That takes three locks, and is nearly always the same as last time, so each thread
// keeps its recent plans. One holds until a class changes, or the audience does.
//
// A kept plan refers to its audience weakly, so that a cancelled closure is destroyed at once.
#pragma once

#include "classes/class_memo.hpp"
#include "dispatch/cache.hpp"
#include "dispatch/lookup.hpp"
#include "observing/accessor.hpp"
#include "observing/change.hpp"
#include "observing/observed_class.hpp"

namespace miniobjc::runtime {

struct SetterPlan {
    Class cls = Nil;
    std::uint64_t generation = 0;
    const Override* entry = nullptr;
    Class original = Nil;
    /// Set if the audience is one typed closure, on this very key, and its value is SmallValue.
    DynamicMethod getterForLoneClosure;

    bool holdsFor(id object) const noexcept {
        return realClass(object) == cls && classGeneration == generation;
    }

    /// Looked up afresh, so that a swizzle is seen.
    IMP originalSetter(id object, SEL selector) const {
        const IMP cached = cacheFind(original, selector);
        return cached != nullptr ? cached : lookUpImpOrForward({object, selector, original});
    }
};

/// Room for a value that is plain bytes, up to a CGRect.
struct alignas(16) SmallValue {
    std::byte bytes[32];
};

struct KeptPlan {
    std::uintptr_t object = 0;  // Disguised.
    SEL selector = nullptr;
    std::weak_ptr<Audience> audience;
    SetterPlan plan;
};

/// Fills in `hearers`, and keeps the plan if it can be used again.
SetterPlan makePlan(id object, SEL selector, Hearers& hearers);

[[gnu::always_inline]] inline SetterPlan planFor(id object, SEL selector, Hearers& hearers) {
    const KeptPlan& kept = memoFor<KeptPlan>(object, selector);
    if (kept.object == disguise(object) && kept.selector == selector &&
        kept.plan.holdsFor(object)) {
        hearers.audience = kept.audience.lock();
        if (hearers.audience != nullptr && hearers.audience->isCurrent) [[likely]] {
            hearers.observed = &hearers.audience->observed;
            return kept.plan;
        }
    }
    return makePlan(object, selector, hearers);
}

/// The same steps as `change`, for the commonest audience, with nothing left to decide.
template <class Set>
[[gnu::always_inline]] inline void changeForLoneClosure(id object, const SetterPlan& plan,
                                                        const Audience& audience, const Set& set) {
    const Registration& registration = *audience.watchers.front().registration;
    const auto read = [&](Observe side, SmallValue& value) {
        if (registration.wants(side)) {
            const auto& [method, shape] = plan.getterForLoneClosure;
            shape->call(method->imp, object, method->name(), &value, nullptr);
        }
    };
    const Ref<Object> alive = retained(object);
    SmallValue before;
    SmallValue after;
    read(Observe::Old, before);
    set();
    if (audience.observed.hasLinks()) [[unlikely]] {
        moveWatches(audience.observed, object, plan.entry->key);
    }
    if (!registration.isActive()) [[unlikely]] {
        return;
    }
    if (!plan.holdsFor(object)) [[unlikely]] {  // The setter has changed a class.
        return finishWithOldValue(audience.watchers.front(), object, &before);
    }
    read(Observe::New, after);
    if (registration.isActive()) [[likely]] {
        registration.listener->notify(registration.listener.get(), Change{}, &before, &after);
    }
}

}  // namespace miniobjc::runtime
