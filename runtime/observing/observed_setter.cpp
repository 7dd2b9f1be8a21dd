#include "observing/observed_setter.hpp"

#include "core/messaging/send_errors.hpp"

namespace miniobjc::runtime {
namespace {

/// A longer list is not kept, since it would keep the shells of its registrations too.
constexpr std::size_t maxKeptWatchers = 256;

ClassOverride requireOverride(Class cls, SEL selector) {
    ClassOverride found = findOverride(cls, selector);
    if (!found) {
        refuse(ErrorKind::Inconsistency,
               "{}: an observed setter was called under this name, but it finds its key by its "
               "own name. A hook must pass the original selector on",
               methodName(cls, selector));
    }
    return found;
}

/// An override stays for good, even if its key is declared manual later.
ChangePlan planOfSetter(id self, const ClassOverride& found) {
    const Key& key = found.entry.key;
    return traitsOf(found.original, key).isAutomatic ? ChangePlan::of(self, key)
                                                     : ChangePlan{{key}};
}

}  // namespace

ObservedSetter::ObservedSetter(id self, SEL selector)
    : object(disguise(self)),
      selector(selector),
      found(requireOverride(realClass(self), selector)),
      plan(planOfSetter(self, found)) {
    if (!plan.wantsPhases && found.stamp.cls() != Nil) {
        plan.loneClosure = LoneClosure(found.entry.key, plan.hearers.audience, found.stamp);
    }
}

SetterRef searchObservedSetter(id self, SEL selector) {
    return reportingErrors([&] {
        SetterRef found(new ObservedSetter(self, selector));
        // When the object dies its last watch goes, so the answer cannot pass for a later object's.
        const std::size_t count = found->plan.hearers.audience.watchers.size();
        auto* memo = memoFor<SetterRef>(self, selector);
        if (memo != nullptr && count != 0 && count <= maxKeptWatchers) {
            *memo = found;
        }
        return found;
    });
}

}  // namespace miniobjc::runtime
