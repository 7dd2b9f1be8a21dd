#include "observing/setter_plan.hpp"

#include "base/trace.hpp"
#include "dispatch/send_errors.hpp"

namespace miniobjc::runtime {
namespace {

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

}  // namespace

SetterPlan makePlan(id object, SEL selector, Hearers& hearers) {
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

}  // namespace miniobjc::runtime
