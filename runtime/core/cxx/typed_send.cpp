// The out-of-line half of miniobjc::send, which plays objc_msgSend's part without the assembly: it
// only finds the IMP, and the caller, who knows the types, makes the call.
#include "core/base/errors.hpp"
#include "core/base/trace.hpp"
#include "core/cxx/unsettled.hpp"
#include "core/messaging/forwarding.hpp"
#include "core/messaging/send_errors.hpp"

namespace miniobjc {
namespace {

bool usesStructEntry([[maybe_unused]] const detail::TypeInfo& result) {
#ifdef __x86_64__
    return !result.isTrivial || result.size > 16;
#else
    return false;
#endif
}

}  // namespace

detail::Target detail::findTarget(objc_object* receiver, const SelectorSlot& slot,
                                  const SignatureInfo& signature, objc_class* start,
                                  TypeName* staticType) {
    using namespace runtime;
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
