// What the value classes share.
//
// A class that C++ hosts have too is written in two halves. What its header in include/ declares
// in the class's own @interface is C++, in the file of the class's name: NSIndexSet is in
// index_set.cpp, and what arrays and sets share in collection.cpp. What a header declares in a
// category is in that header's .mm file in frameworks/. Only the categories of key-value coding
// and observing are C++, in coding/ and observing/.
//
// As on Apple's systems, a public class such as NSArray holds nothing. It writes all its methods in
// terms of a few primitives. +alloc hands out a placeholder, whose init method makes a private
// subclass that has the storage. So any subclass that supplies the primitives gets the rest, and so
// does any category.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <Foundation/NSRange.h>
#include <objc/objc-arc.h>
#include <objc/objc-internal.h>
#include <miniobjc/class_builder.hpp>
#include <miniobjc/make.hpp>
#include <miniobjc/values.hpp>

#include "core/base/cleanup.hpp"
#include "core/base/process.hpp"
#include "core/classes/selector.hpp"
#include "core/cxx/builtin_class.hpp"
#include "core/lifetime/root_class.hpp"
#include "core/messaging/lookup.hpp"
#include "values/method_call.hpp"

MINIOBJC_DECLARE_BUILTIN_CLASS(NSNull);

namespace miniobjc::runtime {

using Elements = std::vector<Ref<Object>>;

inline Ref<Object> retained(id object) {
    return reinterpret_cast<Object*>(object);
}

/// The result of a method of the alloc, copy or init family.
inline id handedOver(Ref<Object> object) noexcept {
    return toId(object.detach());
}

/// The result of any other method.
inline id autoreleased(Ref<Object> object) {
    id result = handedOver(std::move(object));
    return isTaggedPointer(result) ? result : objc_autorelease(result);
}

inline Ref<Object> copyOf(id object) {
    return detail::adoptId(sendMessage<id>(object, "copy"_sel));
}

inline bool isInstance(id object, objc_class& cls) noexcept {
    return object != nil && realClass(object)->isSubclassOf(&cls);
}

/// An NSComparisonResult.
template <class T>
NSInteger comparison(const T& one, const T& other) {
    return NSInteger{other < one} - NSInteger{one < other};
}

/// The static storage of a class that only the runtime knows.
struct ClassPair {
    BuiltinClass define(std::string_view name, objc_class& superclass, std::uintptr_t flags = 0) {
        return BuiltinClass(cls, metaclass, name, &superclass).flags(flags);
    }
    template <class Instance>
    BuiltinClass defineAs(std::string_view name, objc_class& superclass) {
        return define(name, superclass).instancesAre(detail::describeClass<Instance, Object>());
    }

    objc_class cls{};
    objc_class metaclass{};
};

/// The flags of a class whose instances are all Immortals.
constexpr std::uintptr_t immortal = ClassFlag::RawIsa | ClassFlag::Immortal;

/// An object in static storage: an isa, and zeros for the members of a `Layout`.
template <class Layout = Object>
struct alignas(16) Immortal {
    operator id() noexcept { return reinterpret_cast<id>(this); }

    Class isa;
    unsigned char members[sizeof(Layout)]{};
};

template <class Result, class... Arguments>
Result abstractMethod(id self, SEL selector, Arguments... /*arguments*/) {
    return reportingErrors([&]() -> Result { MethodCall{self, selector}.failAsAbstract(); });
}

/// The method for a `Function` that takes a MethodCall and then the method's own arguments.
template <auto Function>
constexpr auto withCall =
    []<class Result, class... Arguments>(Result (*)(MethodCall, Arguments...)) {
        return +[](id self, SEL cmd, Arguments... arguments) -> Result {
            return reportingErrors([&] { return Function({self, cmd}, arguments...); });
        };
    }(Function);

/// A class method such as +arrayWithArray:, which is alloc, `Init` and autorelease.
template <SelectorLiteral Init, class... Arguments>
id factory(Class self, SEL /*cmd*/, Arguments... arguments) {
    return objc_autorelease(
        sendMessage<id>(objc_alloc(self), operator""_sel<Init>(), arguments...));
}

/// Runs the checks of an init method, which owns `self` and so must release it if it fails.
template <class Step>
decltype(auto) orRelease(id self, Step&& step) {
    return withRollback(step, [&] { objc_release(self); });
}

inline id initIgnoringCapacity(id self, SEL /*cmd*/, NSUInteger /*capacity*/) {
    return sendMessage<id>(self, "init"_sel);
}

/// +array and its like, of a mutable class. A subclass need only have -initWithCapacity:.
inline id emptyMutable(Class self, SEL cmd) {
    return factory<"initWithCapacity:">(self, cmd, NSUInteger{0});
}

/// -copyWithZone: of an immutable object.
inline id copyByRetaining(id self, SEL /*cmd*/, void* /*zone*/) {
    return objc_retain(self);
}

}  // namespace miniobjc::runtime
