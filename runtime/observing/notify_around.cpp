// What a notifying setter has to find out before it starts: its key, the real setter, and who is
// listening. That takes three locks, and is nearly always the same as last time, so each thread
// keeps its recent plans. One holds until a class changes, or the audience does.
//
// A kept plan refers to its audience weakly, so that a cancelled closure is destroyed at once.
#include "observing/notify_around.hpp"

#include "calls/boxing.hpp"
#include "calls/class_memo.hpp"
#include "core/base/trace.hpp"
#include "core/messaging/cache.hpp"
#include "core/messaging/send_errors.hpp"
#include "observing/accessor.hpp"

namespace miniobjc::runtime {
namespace {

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

struct FoundOverride {
    const Override* entry;
    Class original;
};

FoundOverride searchOverride(Class cls, SEL selector) {
    // The last observer may have left since this call was looked up, and taken the class along.
    Class notifying = notifyingClassIn(cls);
    Class original = notifying != Nil ? notifying->superclass.load() : cls;
    const Override* entry = original != Nil ? findOverride(original, selector) : nullptr;
    if (entry == nullptr) {
        refuse(ErrorKind::Inconsistency,
               "{}: an observed setter was called under this name, but it finds its key by its "
               "own name. A hook must pass the original selector on",
               methodName(cls, selector));
    }
    return {entry, original};
}

DynamicMethod getterForLoneClosure(id object, const SetterPlan& plan, const Audience& audience) {
    const auto& [registration, role] = audience.watchers.front();
    const detail::Listener* listener = registration->listener.get();
    const bool isLoneClosure =
        audience.watchers.size() == 1 && listener != nullptr && listener->valueType != nullptr;
    const bool isOnThisKey =
        role.isLeaf && registration->path.size() == 1 && registration->isMadeOn(object);
    if (!isLoneClosure || !isOnThisKey || isTracing()) {
        return {};
    }
    const DynamicMethod getter = findTypedGetter(plan.cls, plan.entry->key).function;
    const ValueType* type = getter ? &getter.shape->result() : nullptr;
    const bool fits = type != nullptr && type->is(*listener->valueType) && type->isPlainBytes() &&
                      type->size() <= sizeof(SmallValue) &&
                      type->alignment() <= alignof(SmallValue);
    return fits ? getter : DynamicMethod{};
}

/// Fills in `hearers`, and keeps the plan if it can be used again.
[[gnu::noinline]] SetterPlan makePlan(id object, SEL selector, Hearers& hearers) {
    const std::uint64_t generation = classGeneration;
    Class cls = realClass(object);
    const auto [entry, original] = remembered<searchOverride>(cls, selector);
    SetterPlan plan{cls, generation, entry, original, {}};
    hearers = hearersOf(object, entry->key, entry->kind);
    if (hearers.audience != nullptr && !hearers.wantsPhases) {
        plan.getterForLoneClosure = getterForLoneClosure(object, plan, *hearers.audience);
        memoFor<KeptPlan>(object, selector) = {disguise(object), selector, hearers.audience, plan};
    }
    return plan;
}

SetterPlan planFor(id object, SEL selector, Hearers& hearers) {
    const KeptPlan& kept = memoFor<KeptPlan>(object, selector);
    if (kept.object == disguise(object) && kept.selector == selector && kept.plan.holdsFor(object))
        [[likely]] {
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
void changeForLoneClosure(id object, const SetterPlan& plan, const Audience& audience,
                          const Set& set) {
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

Edit editOf(const Override& entry, void* const* arguments) {
    if (entry.kind == ChangeKind::Setting) {
        return {};
    }
    const ValueType& type = entry.shape->arguments()[entry.indexArgument];
    const Ref<Object> boxed = box(type, arguments[entry.indexArgument]);
    return {entry.kind, type.isObject() ? IndexSet::from(boxed)
                                        : IndexSet{Number::from(boxed).as<std::size_t>()}};
}

struct OriginalCall {
    id self;
    SEL selector;
    void* const* arguments;
    CallOriginal function;

    /// The IMP is looked up afresh, so that a swizzle is seen.
    void make(const SetterPlan& plan) const {
        IMP imp = cacheFind(plan.original, selector);
        if (imp == nullptr) [[unlikely]] {
            imp = lookUpImpOrForward({self, selector, plan.original});
        }
        function(imp, self, selector, arguments, *plan.entry);
    }
};

[[gnu::noinline]] void changeForAnyAudience(OriginalCall call, SetterPlan plan, Hearers hearers) {
    change(call.self, plan.entry->key, editOf(*plan.entry, call.arguments), std::move(hearers),
           [&] { call.make(plan); });
}

}  // namespace

void notifyAround(id self, SEL selector, void* const* arguments, CallOriginal callOriginal) {
    reportingErrors([&] {
        const OriginalCall call{self, selector, arguments, callOriginal};
        Hearers hearers;
        const SetterPlan plan = planFor(self, selector, hearers);
        if (plan.getterForLoneClosure && !announced.is(self, plan.entry->key)) [[likely]] {
            changeForLoneClosure(self, plan, *hearers.audience, [&] { call.make(plan); });
        } else {
            changeForAnyAudience(call, plan, std::move(hearers));
        }
    });
}

}  // namespace miniobjc::runtime
