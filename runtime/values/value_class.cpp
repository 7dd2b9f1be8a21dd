#include "values/value_class.hpp"

#include "core/classes/protocol.hpp"
#include "core/messaging/send_errors.hpp"
#include "startup.hpp"
#include "values/collection.hpp"
#include "values/index_set.hpp"
#include "values/number.hpp"
#include "values/string.hpp"
#include "values/value.hpp"

MINIOBJC_BUILTIN_CLASS(NSNull);

namespace miniobjc::runtime {
namespace {

std::string bounds(NSUInteger count) {
    return count == 0 ? "for empty array" : fmt::format("[0 .. {}]", count - 1);
}

constinit Immortal<> theNull{&NSNullClass};

/// The protocol asks for the methods named, as the first of `adopters` has them.
void installProtocol(std::string_view name, std::initializer_list<std::string_view> methods,
                     std::initializer_list<Class> adopters) {
    const std::lock_guard guard(runtimeLock);
    protocol_t& protocol = allocateProtocol(name);
    for (const std::string_view methodName : methods) {
        Method method = findMethod(*adopters.begin(), internSelector(methodName));
        const bool isRequired = methodName != "debugDescription";
        protocol.methods.push_back({method->name(), method->declaredSignature, isRequired, true});
    }
    registerProtocol(protocol);
    for (Class adopter : adopters) {
        adoptProtocol(adopter, &protocol, nullptr);
    }
}

}  // namespace

/// After every class that adopts one exists.
void installProtocols() {
    installProtocol(
        "NSObject",
        {"isEqual:", "hash", "superclass", "class", "self", "performSelector:",
         "performSelector:withObject:", "performSelector:withObject:withObject:", "isProxy",
         "isKindOfClass:", "isMemberOfClass:", "conformsToProtocol:", "respondsToSelector:",
         "retain", "release", "autorelease", "retainCount", "description", "debugDescription"},
        {&NSObjectClass, objc_getRequiredClass("NSProxy")});
    installProtocol("NSCopying", {"copyWithZone:"},
                    {&NSStringClass, &NSValueClass, &NSNullClass, &NSArrayClass, &NSDictionaryClass,
                     &NSSetClass, &NSIndexSetClass});
    installProtocol(
        "NSMutableCopying", {"mutableCopyWithZone:"},
        {&NSStringClass, &NSArrayClass, &NSDictionaryClass, &NSSetClass, &NSIndexSetClass});
    installProtocol("NSFastEnumeration", {"countByEnumeratingWithState:objects:count:"},
                    {&NSArrayClass, &NSDictionaryClass, &NSSetClass, &NSEnumeratorClass});
}

void installNull() {
    BuiltinClass(NSNullClass, NSNullMetaclass, "NSNull", &NSObjectClass)
        .flags(immortal)
        .classMethod("null", [](Class, SEL) -> id { return theNull; })
        .classMethod("allocWithZone:", [](Class, SEL, void*) -> id { return theNull; })
        .method("copyWithZone:", copyByRetaining)
        .method("description", [](id, SEL) { return autoreleased(makeString("<null>")); });
}

void MethodCall::fail(ErrorKind kind, std::string_view reason) const {
    refuse(kind, "*** {}: {}", methodName(realClass(self), selector), reason);
}

void MethodCall::failAsAbstract() const {
    fail(ErrorKind::MissingMethod, fmt::format("method only defined for abstract class. Define {}!",
                                               methodName(realClass(self), selector)));
}

void MethodCall::failAsNil(std::string_view what) const {
    fail(ErrorKind::InvalidArgument, fmt::format("{} cannot be nil", what));
}

void MethodCall::requireInstance(id argument, objc_class& cls) const {
    if (argument == nil) {
        fail(ErrorKind::InvalidArgument, "nil argument");
    }
    if (!isInstance(argument, cls)) {
        fail(ErrorKind::WrongClass, fmt::format("argument is not an {}, but an instance of {}",
                                                cls.name(), realClass(argument)->name()));
    }
}

void MethodCall::failAsBeyond(NSUInteger index, NSUInteger count) const {
    fail(ErrorKind::OutOfRange, fmt::format("index {} beyond bounds {}", index, bounds(count)));
}

void MethodCall::requireRange(NSRange range, NSUInteger count) const {
    if (range.location > count || range.length > count - range.location) {
        fail(ErrorKind::OutOfRange, fmt::format("range {{{}, {}}} extends beyond bounds {}",
                                                range.location, range.length, bounds(count)));
    }
}

}  // namespace miniobjc::runtime

miniobjc::Ref<miniobjc::Object> miniobjc::null() {
    return runtime::retained(runtime::theNull);
}
