#include "calls/method_signature.hpp"

#include <miniobjc/scopes.hpp>

#include "calls/class_memo.hpp"
#include "core/base/encoding.hpp"
#include "core/hooks.hpp"
#include "core/messaging/forwarding.hpp"
#include "core/messaging/send_errors.hpp"
#include "startup.hpp"
#include "values/value_class.hpp"

MINIOBJC_BUILTIN_CLASS(NSMethodSignature);

namespace miniobjc::runtime {
namespace {

/// An IMP has no room for the signature, so it waits here until the IMP is called.
struct Accepted {
    id receiver;
    SEL selector;
    const Signature* signature;
};
constinit thread_local Accepted lastAccepted{};

void requireAgreement(id receiver, SEL selector, const Signature& callee, const Signature& caller) {
    const bool agree = caller.cxxInfo != nullptr   ? isCallableAs(callee, *caller.cxxInfo)
                       : callee.cxxInfo != nullptr ? isCallableAs(caller, *callee.cxxInfo)
                                                   : true;
    if (!agree) {
        refuseSignature(realClass(receiver), selector, callee, caller);
    }
}

IMP acceptAsInvocation(const Message& message) {
    const Signature* signature = askForSignature(message.receiver, message.selector);
    if (signature == nullptr) {
        return nullptr;
    }
    if (message.typedKey != nullptr) {
        requireAgreement(message.receiver, message.selector, *signature,
                         *message.typedKey->signature);
        signature =
            message.typedKey->signature;  // It knows the C++ types, which an encoding may not.
    }
    const IMP imp = MethodShape::of(*signature).impFor(forwardAsInvocation);
    lastAccepted = {message.receiver, message.selector, signature};
    return imp;
}

id signatureOfMethod(Class cls, SEL selector) {
    Method method = class_getInstanceMethod(cls, selector);
    return method != nullptr ? autoreleased(make<SignatureObject>(*method->signature.load())) : nil;
}

}  // namespace

void installMethodSignature() {
    using Self = SignatureObject*;
    BuiltinClass(NSMethodSignatureClass, NSMethodSignatureMetaclass, "NSMethodSignature",
                 &NSObjectClass)
        .instancesAre(detail::describeClass<SignatureObject, Object>())
        .classMethod("signatureWithObjCTypes:",
                     [](Class, SEL, const char* types) {
                         requireNonNull(types, "signatureWithObjCTypes: the string");
                         return autoreleased(make<SignatureObject>(internSignature(types)));
                     })
        .method("numberOfArguments", [](Self self, SEL) { return self->types.size() - 1; })
        .method("getArgumentTypeAtIndex:",
                [](Self self, SEL cmd, NSUInteger index) {
                    MethodCall{toId(self), cmd}.requireIndex(index, self->types.size() - 1);
                    return self->types[index + 1].c_str();
                })
        .method("methodReturnType", [](Self self, SEL) { return self->types[0].c_str(); })
        .method("methodReturnLength", [](Self self, SEL) { return self->shape.result().size(); })
        .method("hash", [](Self self, SEL) { return self->types.size(); })
        .method("isEqual:", [](Self self, SEL, id other) {
            return isInstance(other, NSMethodSignatureClass) &&
                   self->types == reinterpret_cast<Self>(other)->types;
        });
    cxxTypeOf(detail::typeName<foundation::NSMethodSignature>).cls = &NSMethodSignatureClass;

    BuiltinClass(NSObjectClass, "Invocations")
        .methodOfBoth(
            "methodSignatureForSelector:",
            [](id self, SEL, SEL selector) { return signatureOfMethod(realClass(self), selector); })
        .classMethod(
            "instanceMethodSignatureForSelector:",
            [](Class self, SEL, SEL selector) { return signatureOfMethod(self, selector); })
        .methodOfBoth("forwardInvocation:", [](id self, SEL, id invocation) {
            sendMessage(self, "doesNotRecognizeSelector:"_sel,
                        sendMessage<SEL>(invocation, "selector"_sel));
        });
    hooks.invocationImp = acceptAsInvocation;
}

SignatureObject::SignatureObject(const Signature& signature) : shape(MethodShape::of(signature)) {
    for (const std::string_view type : splitMethodTypes(signature.encoding)) {
        types.emplace_back(type);
    }
    use.begin(signature.cxxInfo, [&] {
        return "an invocation or method signature of " + describe(signature) + " is alive";
    });
    if (types.empty()) {
        refuse(ErrorKind::BadEncoding,
               "a method signature cannot be made from an empty type string");
    }
}

const Signature* askForSignature(id receiver, SEL selector) {
    if (lookUpImpQuietly(realClass(receiver), "methodSignatureForSelector:"_sel) == nullptr) {
        return nullptr;
    }
    const AutoreleasePool pool;
    const auto answer = cast<SignatureObject>(
        sendMessage<id>(receiver, "methodSignatureForSelector:"_sel, selector));
    return answer ? &answer->shape.signature() : nullptr;
}

const Signature* forwardedSignature(id receiver, SEL selector) {
    // Converting an argument may have forwarded another message in between. Then we ask again.
    const bool isLast = lastAccepted.receiver == receiver && lastAccepted.selector == selector;
    return isLast ? lastAccepted.signature : askForSignature(receiver, selector);
}

Callee findCallee(id receiver, SEL selector, const Signature* callers) {
    if (receiver == nil) {
        return {};
    }
    Message message{receiver, selector, nullptr};
    detail::Target target{receiver, lookUpForSend(message)};
    if (target.imp == _objc_msgForward) {
        target = forward(message, false);
    }
    if (target.imp == nullptr) {
        return {};
    }
    Method method = remembered<class_getInstanceMethod>(realClass(target.receiver), selector);
    const Signature* signature = method != nullptr && method->imp != _objc_msgForward
                                     ? method->signature.load()
                                     : forwardedSignature(target.receiver, selector);
    if (signature == nullptr && callers == nullptr) {  // A handler from objc_setForwardHandler.
        refuse(ErrorKind::UnrecognizedSelector, "{}: there is no method signature to call it by",
               methodName(realClass(target.receiver), selector));
    }
    if (signature != nullptr && callers != nullptr) {
        requireAgreement(target.receiver, selector, *signature, *callers);
    }
    return {target.receiver, target.imp, signature != nullptr ? signature : callers};
}

}  // namespace miniobjc::runtime
