// The out-of-line half of miniobjc::send, which plays objc_msgSend's part without the assembly: it
// only finds the IMP, and the caller, who knows the types, makes the call.
#include "core/base/errors.hpp"
#include "core/base/trace.hpp"
#include "core/classes/class_pair.hpp"
#include "core/classes/registry.hpp"
#include "core/cxx/unsettled.hpp"
#include "core/messaging/forwarding.hpp"
#include "core/messaging/send_errors.hpp"

namespace miniobjc {

using namespace runtime;

namespace {

bool usesStructEntry([[maybe_unused]] const detail::TypeInfo& result) {
#ifdef __x86_64__
    return !result.isTrivial || result.size > 16;
#else
    return false;
#endif
}

/// Its constructor is the first to begin, and its destructor the last to end.
Class firstCxxClassOf(Class cls) noexcept {
    Class first = cls;
    for (; cls != Nil; cls = cls->superclass) {
        first = cls->data()->cxxType != nullptr ? cls : first;
    }
    return first;
}

}  // namespace

Class runtime::startForUnsettled(id object, SEL selector, detail::TypeName* staticType) {
    Class real = object->getIsa();
    Class known = staticType != nullptr ? detail::recordOf(*staticType).cls.load() : Nil;
    const bool isTyped =
        known != Nil && known->data()->cxxType != nullptr && real->isSubclassOf(known);
    Class settled = isTyped ? known : firstCxxClassOf(real);

    const std::lock_guard guard(runtimeLock);
    Method method = findMethod(withoutHiddenSubclasses(real), selector);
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

detail::Target detail::findTarget(objc_object* receiver, const SelectorSlot& slot,
                                  const SignatureInfo& signature, objc_class* start,
                                  TypeName* staticType) {
    const TypedSelector& key = resolve(slot, signature);
    if (receiver == nil) {
        trace({.kind = Trace::SendToNil, .selector = key.selector});
        return {};
    }
    spendErrorTrap(key.selector);
    if (start == Nil && isUnsettled(receiver)) [[unlikely]] {
        start = reportingErrors(
            [&] { return startForUnsettled(receiver, key.selector, staticType); },
            [&](const Error& error) { reportSendError(receiver, key.selector, error); });
        if (start == Nil) {
            return {receiver, nullptr};
        }
    }
    Message message{receiver, key.selector, start, &key, &signature};
    const IMP imp = lookUpOrReport(message);
    return imp != _objc_msgForward ? Target{receiver, imp}
                                   : forward(message, usesStructEntry(*signature.types[0]));
}

}  // namespace miniobjc
