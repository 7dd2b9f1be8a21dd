#include "core/messaging/forwarding.hpp"

#include <atomic>

#include "core/base/chain_hook.hpp"
#include "core/base/errors.hpp"
#include "core/base/trace.hpp"
#include "core/classes/objc_class.hpp"
#include "core/classes/selector.hpp"
#include "core/messaging/send_errors.hpp"

namespace miniobjc::runtime {
namespace {

constexpr int maxForwardingHops = 1000;

constinit std::atomic<IMP> forwardHandler{nullptr};
constinit std::atomic<IMP> structForwardHandler{nullptr};

/// A root class of a user's need not have the methods of the chain.
bool hasMethod(id receiver, SEL selector) {
    return lookUpImpQuietly(realClass(receiver), selector) != nullptr;
}

id askForwardingTarget(id receiver, SEL selector) {
    SEL question = "forwardingTargetForSelector:"_sel;
    id target = hasMethod(receiver, question) ? sendMessage<id>(receiver, question, selector) : nil;
    return target != receiver ? target : nil;
}

void giveUp(id receiver, SEL selector) {
    trace({.kind = Trace::Unrecognized, .object = receiver, .selector = selector});
    if (hasMethod(receiver, "doesNotRecognizeSelector:"_sel)) {
        sendMessage(receiver, "doesNotRecognizeSelector:"_sel, selector);
    } else {
        reportUnrecognized(receiver, selector);
    }
}

IMP invokeOrGiveUp(const Message& message) {
    return reportingErrors(
        [&] {
            const IMP imp = hooks.invocationImp(message);
            if (imp == nullptr) {
                giveUp(message.receiver, message.selector);
            }
            return imp;
        },
        [&](const Error& error) { reportSendError(message.receiver, message.selector, error); });
}

}  // namespace

detail::Target forward(Message message, bool returnsInMemory) {
    if (const IMP handler = returnsInMemory ? structForwardHandler : forwardHandler) {
        return {message.receiver, handler};
    }
    for (int hop = 0; hop < maxForwardingHops; ++hop) {
        id target = askForwardingTarget(message.receiver, message.selector);
        if (target == nil) {
            return {message.receiver, invokeOrGiveUp(message)};
        }
        trace({.kind = Trace::Forward,
               .object = message.receiver,
               .selector = message.selector,
               .other = target});
        moveErrorTrap(message.receiver, message.selector, target);
        message.receiver = target;
        message.start = nullptr;
        if (const IMP imp = lookUpOrReport(message); imp != _objc_msgForward) {
            return {target, imp};
        }
    }
    reportSendError(message.receiver, message.selector,
                    {ErrorKind::UnrecognizedSelector,
                     fmt::format("{}: forwarded {} times; do the forwarding targets form a circle?",
                                 methodName(realClass(message.receiver), message.selector),
                                 maxForwardingHops)});
    return {message.receiver, nullptr};
}

}  // namespace miniobjc::runtime

using namespace miniobjc;
using namespace miniobjc::runtime;

/// Called by _objc_msgForward, which then jumps to the result.
extern "C" detail::Target miniobjc_forward(id receiver, SEL selector, bool returnsInMemory) {
    if (receiver == nil) {
        return {};
    }
    Message message{receiver, selector, nullptr};
    message.form = returnsInMemory ? SendForm::Stret : SendForm::Plain;
    return forward(message, returnsInMemory);
}

void objc_setForwardHandler(void* handler, void* structHandler) {
    replaceHandler("objc_setForwardHandler", forwardHandler, reinterpret_cast<IMP>(handler));
    replaceHandler("objc_setForwardHandler, for structs", structForwardHandler,
                   reinterpret_cast<IMP>(structHandler));
}
