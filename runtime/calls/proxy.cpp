// NSProxy, the other root class. It has so few methods that nearly every message, even
// isKindOfClass: and respondsToSelector:, is forwarded.
#include <miniobjc/invocation.hpp>

#include "calls/invocation_object.hpp"
#include "core/cxx/typed_imp.hpp"
#include "core/messaging/send_errors.hpp"
#include "startup.hpp"
#include "values/module_use.hpp"
#include "values/string.hpp"

MINIOBJC_BUILTIN_CLASS(NSProxy);

namespace miniobjc::runtime {
namespace {

struct Interceptor : foundation::NSProxy {
    Interceptor(id target, OwnedClosure handler)
        : target(retained(target)), handler(std::move(handler)) {
        use.begin(this->handler->destroy,
                  [] { return "a proxy from its call of intercept is alive"; });
    }

    Ref<Object> target;
    OwnedClosure handler;
    ModuleUse use;
};

/// NSProxy's own, but with the very IMPs that NSObject starts with.
void shareMethods(Class to, Class from, std::initializer_list<std::string_view> names) {
    const std::lock_guard guard(runtimeLock);
    for (const std::string_view name : names) {
        Method method = findOwnMethod(from, internSelector(name));
        addMethod(to, method->name(), method->imp, *method->signature);
    }
}

}  // namespace

void installProxy() {
    BuiltinClass proxy(NSProxyClass, NSProxyMetaclass, "NSProxy", Nil);
    addLifetimeMethods(proxy);
    proxy.instancesAre(detail::describeClass<foundation::NSProxy, Object>())
        .method("isProxy", [](id, SEL) { return true; })
        .method("methodSignatureForSelector:", abstractMethod<id, SEL>)
        .method("forwardInvocation:", abstractMethod<void, id>);
    shareMethods(&NSProxyClass, &NSObjectClass,
                 {"self", "class", "superclass", "hash", "isEqual:", "description",
                  "debugDescription", "performSelector:", "performSelector:withObject:",
                  "performSelector:withObject:withObject:", "doesNotRecognizeSelector:"});
    shareMethods(&NSProxyMetaclass, &NSObjectMetaclass,
                 {"self", "class", "superclass", "hash", "isEqual:", "isProxy", "description",
                  "debugDescription", "copyWithZone:", "isKindOfClass:", "isMemberOfClass:",
                  "isSubclassOfClass:", "conformsToProtocol:"});
    shareMethods(&NSProxyMetaclass, &NSObjectMetaclass,
                 {"respondsToSelector:", "instancesRespondToSelector:", "methodForSelector:",
                  "instanceMethodForSelector:", "methodSignatureForSelector:",
                  "instanceMethodSignatureForSelector:", "forwardInvocation:"});
    allowShortcuts(&NSProxyClass);

    static constinit objc_class interceptorClass{};
    static constinit objc_class interceptorMetaclass{};
    BuiltinClass(interceptorClass, interceptorMetaclass, "_Interceptor", &NSProxyClass)
        .instancesAre(detail::describeClass<Interceptor, foundation::NSProxy>())
        .method("methodSignatureForSelector:",
                [](Interceptor* self, SEL cmd, SEL selector) {
                    return sendMessage<id>(toId(self->target), cmd, selector);
                })
        .method("doesNotRecognizeSelector:",
                [](Interceptor* self, SEL, SEL selector) {
                    moveErrorTrap(toId(self), selector, toId(self->target));
                    reportUnrecognized(toId(self->target), selector);
                })
        .method("forwardInvocation:", [](Interceptor* self, SEL, id invocation) {
            const Ref<Interceptor> alive = self;
            const Invocation handle = Invocation::from(invocation);
            redirect(handle, toId(self->target));
            auto* handler = static_cast<detail::InvocationHandler*>(self->handler.get());
            handler->handle(handler, handle);
        });
}

}  // namespace miniobjc::runtime

namespace miniobjc {

using namespace runtime;

Ref<Object> detail::intercept(objc_object* target, InvocationHandler* handler) {
    OwnedClosure owned(handler);
    return target != nil ? make<Interceptor>(target, std::move(owned)) : nullptr;
}

}  // namespace miniobjc
