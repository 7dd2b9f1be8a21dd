// The search for a setter's hearers takes locks, costs about as much as a whole change that a
// closure hears, and nearly always ends as it did last time. So each thread keeps its recent
// answers, which is also what makes a LoneClosure worth preparing. One holds until a class or the
// audience changes.
#include "observing/observed_setter.hpp"

#include "calls/class_memo.hpp"
#include "core/messaging/send_errors.hpp"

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

struct KeptSetter {
    std::uintptr_t object = 0;  // Disguised.
    SEL selector = nullptr;
    ClassStamp stamp;
    ObservedSetter setter;             // Without its audience, which is held weakly,
    std::weak_ptr<Audience> audience;  // so that a cancelled closure is destroyed at once.
};

[[gnu::noinline]] ObservedSetter searchAndKeep(id self, SEL selector) {
    return reportingErrors([&] {
        const ClassStamp stamp = ClassStamp::of(realClass(self));
        // Remembered by class too, or a loop over many objects would queue for one global lock.
        const auto [entry, original] = remembered<searchOverride>(stamp.cls, selector);
        ObservedSetter setter{entry, original, hearersOf(self, entry->key)};
        Hearers& hearers = setter.hearers;
        if (hearers.audience != nullptr && !hearers.wantsPhases) {
            hearers.loneClosure = LoneClosure(self, hearers.key, *hearers.audience, stamp);
            KeptSetter& kept = memoFor<KeptSetter>(self, selector);
            kept = {disguise(self), selector, stamp, setter, hearers.audience};
            kept.setter.hearers.audience = nullptr;
        }
        return setter;
    });
}

ObservedSetter withAudience(const ObservedSetter& kept, std::shared_ptr<Audience>&& audience) {
    ObservedSetter setter = kept;
    setter.hearers.audience.swap(audience);
    return setter;
}

}  // namespace

ObservedSetter findObservedSetter(id self, SEL selector) {
    const KeptSetter& kept = memoFor<KeptSetter>(self, selector);
    if (kept.object == disguise(self) && kept.selector == selector &&
        kept.stamp.holdsFor(realClass(self))) [[likely]] {
        std::shared_ptr<Audience> audience = kept.audience.lock();
        if (audience != nullptr && audience->isCurrent) [[likely]] {
            return withAudience(kept.setter, std::move(audience));
        }
    }
    return searchAndKeep(self, selector);
}

}  // namespace miniobjc::runtime
