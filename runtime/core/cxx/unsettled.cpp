#include "core/cxx/unsettled.hpp"

#include "core/base/errors.hpp"
#include "core/classes/registry.hpp"
#include "core/cxx/cxx_class.hpp"
#include "core/lifetime/isa_change.hpp"
#include "core/messaging/send_errors.hpp"

namespace miniobjc::runtime {
namespace {

Class visible(Class cls) noexcept {
    while (cls->hasAny(ClassFlag::GoesWithSuperclass)) {
        cls = cls->superclass;
    }
    return cls;
}

/// Its constructor is the first to begin, and its destructor the last to end.
Class firstCxxClassOf(Class cls) noexcept {
    Class first = cls;
    for (; cls != Nil; cls = cls->superclass) {
        first = cls->data()->cxxType != nullptr ? cls : first;
    }
    return first;
}

bool hasUsersCxxType(Class cls) noexcept {
    cls = cxxClassOf(cls);
    return cls != Nil && !cls->hasAny(ClassFlag::Builtin);
}

}  // namespace

void setUnsettled(id object, bool isSet) noexcept {
    for (isa_t seen = object->isa.load(); ((seen.bits() & detail::isaUnsettled) != 0) != isSet;) {
        if (compareAndSwapIsa(object, seen,
                              std::bit_cast<isa_t>(seen.bits() ^ detail::isaUnsettled))) {
            return;
        }
    }
}

Class startForUnsettled(id object, SEL selector, detail::TypeName* staticType) {
    Class real = object->getIsa();
    Class known = staticType != nullptr ? detail::recordOf(*staticType).cls.load() : Nil;
    const bool isTyped =
        known != Nil && known->data()->cxxType != nullptr && real->isSubclassOf(known);
    Class settled = isTyped ? known : firstCxxClassOf(real);

    const std::lock_guard guard(runtimeLock);
    Method method = findMethod(visible(real), selector);
    if (method == nullptr || settled->isSubclassOf(method->owner)) {
        return real;  // Its hidden subclasses have no members, and may have to notify.
    }
    if (!isTyped || findMethod(settled, selector) == nullptr) {
        refuse(ErrorKind::WrongClass,
               "{} cannot be sent now: the object is being {}, and that method may use members "
               "that are not there. The sender would have to know it as a {}",
               methodName(method->owner, selector),
               object->isa.load().deallocating ? "destroyed" : "constructed",
               method->owner->name());
    }
    return settled;
}

id retainWhileDying(id object) noexcept {
    isa_t seen = object->isa.load();
    while (hasUsersCxxType(seen.cls()) && seen.extra_rc < isa_t::maxExtraCount - 1) {
        isa_t next = seen;
        ++next.extra_rc;
        if (replaceIsa(object, seen, next, Trace::Retained)) {
            break;
        }
    }
    return object;
}

void failIfStillHeld(id object, Class cls) noexcept {
    if (hasUsersCxxType(cls)) {
        fatal(
            "the {} at {} has been destroyed, but a Ref that was made during its teardown still "
            "holds it. Nothing can save an object after its last release",
            visible(cls)->name(), static_cast<void*>(object));
    }
}

}  // namespace miniobjc::runtime
