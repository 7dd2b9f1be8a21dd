#include "core/lifetime/root_class.hpp"

#include <objc/objc-arc.h>
#include <objc/objc-internal.h>

#include "core/base/errors.hpp"
#include "core/classes/protocol.hpp"
#include "core/classes/selector.hpp"
#include "core/lifetime/autorelease_pool.hpp"
#include "core/messaging/lookup.hpp"
#include "core/messaging/send_errors.hpp"
#include "core/startup.hpp"

MINIOBJC_BUILTIN_CLASS(NSObject);

namespace miniobjc::runtime {
namespace {

/// What the object says that its class is. An observed object, for one, does not tell the truth.
Class statedClass(id self) {
    return sendMessage<Class>(self, "class"_sel);
}

bool inherits(Class cls, Class ancestor) {
    return cls != Nil && cls->isSubclassOf(ancestor);
}

/// Apple's root class treats a null selector as one that it does not recognize.
[[gnu::always_inline]] inline bool checkSelector(id self, SEL selector) {
    if (selector == nullptr) {
        sendMessage(self, "doesNotRecognizeSelector:"_sel, selector);
    }
    return selector != nullptr;
}

template <class... Objects>
MINIOBJC_CALLS_IMPS id perform(id self, SEL /*cmd*/, SEL selector, Objects... objects) {
    if (!checkSelector(self, selector)) {
        return nil;
    }
    const std::uintptr_t caller = MINIOBJC_CALLER;
    // Not by sendMessage: the result has to come back to this very frame.
    id result =
        reinterpret_cast<id (*)(id, SEL, Objects...)>(objc_msgSend)(self, selector, objects...);
    passResultOn(result, caller);
    return result;
}

id returnSelf(id self, SEL /*cmd*/) {
    return self;
}

void doNothing(id /*self*/, SEL /*cmd*/) {}

void addCreationMethods(BuiltinClass& root) {
    root.classMethod("load", doNothing)
        .classMethod("new", [](Class self, SEL) { return objc_alloc_init(self); })
        .methodOfBoth("init", returnSelf)
        .methodOfBoth("copy",
                      [](id self, SEL) {
                          return sendMessage<id>(self, "copyWithZone:"_sel,
                                                 static_cast<void*>(nullptr));
                      })
        .methodOfBoth("mutableCopy",
                      [](id self, SEL) {
                          return sendMessage<id>(self, "mutableCopyWithZone:"_sel,
                                                 static_cast<void*>(nullptr));
                      })
        .classMethod("copyWithZone:", [](id self, SEL, void*) { return self; })
        .classMethod("mutableCopyWithZone:", [](id self, SEL, void*) { return self; });
}

void addIdentityMethods(BuiltinClass& root) {
    root.methodOfBoth("self", returnSelf)
        .method("class", [](id self, SEL) { return realClass(self); })
        .classMethod("class", [](Class self, SEL) { return self; })
        .method("superclass", [](id self, SEL) { return class_getSuperclass(statedClass(self)); })
        .classMethod("superclass", [](Class self, SEL) { return class_getSuperclass(self); })
        .methodOfBoth("hash", [](id self, SEL) { return _objc_rootHash(self); })
        .methodOfBoth("isEqual:", [](id self, SEL, id other) { return self == other; })
        .methodOfBoth("isProxy", [](id, SEL) { return false; })
        .method("isMemberOfClass:",
                [](id self, SEL, Class cls) { return statedClass(self) == cls; })
        .classMethod("isMemberOfClass:",
                     [](Class self, SEL, Class cls) { return self->getIsa() == cls; })
        .method("isKindOfClass:",
                [](id self, SEL, Class cls) { return inherits(statedClass(self), cls); })
        .classMethod("isKindOfClass:",
                     [](Class self, SEL, Class cls) { return inherits(self->getIsa(), cls); })
        .classMethod("isSubclassOfClass:",
                     [](Class self, SEL, Class cls) { return inherits(self, cls); })
        .method("conformsToProtocol:",
                [](id self, SEL, Protocol* protocol) {
                    return conformsOrInherits(statedClass(self), protocol);
                })
        .classMethod("conformsToProtocol:", [](Class self, SEL, Protocol* protocol) {
            return conformsOrInherits(self, protocol);
        });
}

void addMessagingMethods(BuiltinClass& root) {
    root.method("respondsToSelector:",
                [](id self, SEL, SEL selector) {
                    return class_respondsToSelector(statedClass(self), selector);
                })
        .classMethod("respondsToSelector:",
                     [](Class self, SEL, SEL selector) {
                         return class_respondsToSelector(self->getIsa(), selector);
                     })
        .classMethod(
            "instancesRespondToSelector:",
            [](Class self, SEL, SEL selector) { return class_respondsToSelector(self, selector); })
        .methodOfBoth("methodForSelector:",
                      [](id self, SEL, SEL selector) {
                          checkSelector(self, selector);
                          return class_getMethodImplementation(realClass(self), selector);
                      })
        .classMethod("instanceMethodForSelector:",
                     [](Class self, SEL, SEL selector) {
                         checkSelector(self, selector);
                         return class_getMethodImplementation(self, selector);
                     })
        .methodOfBoth("performSelector:", perform<>)
        .methodOfBoth("performSelector:withObject:", perform<id>)
        .methodOfBoth("performSelector:withObject:withObject:", perform<id, id>)
        .classMethod("resolveInstanceMethod:", [](Class, SEL, SEL) { return false; })
        .classMethod("resolveClassMethod:", [](Class, SEL, SEL) { return false; })
        .methodOfBoth("forwardingTargetForSelector:", [](id, SEL, SEL) -> id { return nil; })
        .methodOfBoth("doesNotRecognizeSelector:",
                      [](id self, SEL, SEL selector) { reportUnrecognized(self, selector); });
}

}  // namespace

/// Most methods are added for the class object too, as on Apple's systems. It would inherit them,
/// but then swizzling an instance method would change the class method as well.
void installRootClass() {
    BuiltinClass root(NSObjectClass, NSObjectMetaclass, "NSObject", Nil);
    NSObjectClass.data()->ivars.push_back({.name = "isa", .type = "#", .size = sizeof(isa_t)});
    addLifetimeMethods(root);
    addCreationMethods(root);
    addIdentityMethods(root);
    addMessagingMethods(root);

    allowShortcuts(&NSObjectClass);
    cxxTypeOf(detail::typeName<Object>).cls = &NSObjectClass;
}

void addLifetimeMethods(BuiltinClass& root) {
    root.classMethod("initialize", doNothing)
        .classMethod("alloc", [](Class self, SEL) { return _objc_rootAlloc(self); })
        .classMethod(
            "allocWithZone:",
            [](Class self, SEL, void* zone) { return _objc_rootAllocWithZone(self, zone); })
        .methodOfBoth("retain", [](id self, SEL) { return _objc_rootRetain(self); })
        .methodOfBoth("release", [](id self, SEL) { _objc_rootRelease(self); })
        .methodOfBoth("autorelease", [](id self, SEL) { return _objc_rootAutorelease(self); })
        .methodOfBoth("retainCount", [](id self, SEL) { return _objc_rootRetainCount(self); })
        .methodOfBoth("_tryRetain", [](id self, SEL) { return _objc_rootTryRetain(self); })
        .methodOfBoth("_isDeallocating",
                      [](id self, SEL) { return _objc_rootIsDeallocating(self); })
        .methodOfBoth("retainWeakReference",
                      [](id self, SEL) { return sendMessage<BOOL>(self, "_tryRetain"_sel); })
        .methodOfBoth("allowsWeakReference",
                      [](id self, SEL) { return !sendMessage<BOOL>(self, "_isDeallocating"_sel); })
        .method("dealloc", [](id self, SEL) { _objc_rootDealloc(self); })
        .classMethod("dealloc", doNothing);
}

void allowShortcuts(Class root) {
    constexpr auto custom = ClassFlag::CustomRR | ClassFlag::CustomAlloc | ClassFlag::CustomDealloc;
    root->bits.clear(custom);
    root->metaclass()->bits.clear(custom);
}

}  // namespace miniobjc::runtime

id _objc_rootInit(id object) {
    return object;
}

uintptr_t _objc_rootHash(id object) {
    return reinterpret_cast<uintptr_t>(object);
}
