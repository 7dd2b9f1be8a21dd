// A script's handler of unknown messages. It is kept as a method under a name that nobody sends, so
// it is inherited, replaced and unloaded as any other is. Forwarding finds it in its last step.
#include <mutex>

#include "calls/method_signature.hpp"
#include "core/classes/registry.hpp"
#include "core/classes/selector.hpp"
#include "core/hooks.hpp"
#include "core/messaging/lookup.hpp"
#include "scripts/script_method.hpp"

namespace miniobjc::runtime {
namespace {

constinit std::atomic<IMP (*)(const Message&)> nextInvocationImp{nullptr};

/// Locking: the caller holds Runtime.
ScriptMethod* handlerOf(id receiver) {
    static SEL name = internSelector(unknownMessageName);
    Method method = findMethod(realClass(receiver), name);
    return method != nullptr ? scriptMethodOf(method->imp) : nullptr;
}

IMP acceptUnknownMessage(const Message& message) {
    if (const std::lock_guard guard(runtimeLock);
        ScriptMethod* handler = handlerOf(message.receiver)) {
        return impFor(*handler, message.typedKey != nullptr ? *message.typedKey->signature
                                                            : assumedSignature(message.selector));
    }
    return nextInvocationImp.load()(message);
}

const Signature* signatureForHandler(id receiver, SEL selector) {
    const std::lock_guard guard(runtimeLock);
    return selector != nullptr && handlerOf(receiver) != nullptr ? &assumedSignature(selector)
                                                                 : nullptr;
}

void joinForwarding() {
    // Calls by name and proxies ask this, to know how to make the call.
    extendClass<Object>("Scripts").swizzle(
        Selector<Ref<Object>(SEL)>("methodSignatureForSelector:"),
        [](Object& self, const auto& original, SEL selector) -> Ref<Object> {
            Ref<Object> known = original(selector);
            const Signature* assumed = known ? nullptr : signatureForHandler(toId(self), selector);
            return assumed != nullptr ? make<SignatureObject>(*assumed) : known;
        });
    nextInvocationImp = hooks.invocationImp.load();
    hooks.invocationImp = acceptUnknownMessage;
}

}  // namespace
}  // namespace miniobjc::runtime

void miniobjc::detail::defineUnknownMessageHandler(objc_class* cls, ScriptInfo info,
                                                   ScriptBody body) {
    [[maybe_unused]] static const bool hasJoined = (runtime::joinForwarding(), true);
    info.name = runtime::unknownMessageName;
    defineScriptMethod(cls, info, std::move(body));
}
