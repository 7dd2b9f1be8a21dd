#include "observing/accessor.hpp"

#include <set>

#include <objc/objc-arc.h>

#include "calls/boxed_call.hpp"
#include "calls/class_memo.hpp"
#include "core/base/spelling.hpp"
#include "core/classes/registry.hpp"
#include "core/messaging/lookup.hpp"
#include "observing/array_proxy.hpp"
#include "observing/key_value_coding.hpp"

namespace miniobjc::runtime {
namespace {

/// Calls the method, and passes `use` the address of its result; for a `const T&`, of the T.
template <class Use>
void callAndUse(const DynamicMethod& function, id object, void* const* arguments, const Use& use) {
    const ValueType& type = function.shape->result();
    SEL name = function.method->name();
    ValueBuffer result(type);
    result.fill([&](void* memory) {
        function.shape->call(function.method->imp, object, name, memory, arguments);
    });
    const Ref<Object> owned = detail::adoptId(
        type.isObject() && returnsRetained(name) ? *static_cast<id*>(result.data()) : nil);
    use(type.isReferenceToValue() ? *static_cast<void**>(result.data()) : result.data());
}

DynamicMethod firstMethod(Class cls, std::initializer_list<std::string_view> patterns, Key key,
                          std::size_t arguments) {
    for (const std::string_view pattern : patterns) {
        if (const DynamicMethod found = DynamicMethod::find(cls, pattern, key, arguments)) {
            return found;
        }
    }
    return {};
}

/// A type that cannot be boxed makes the key undefined.
Accessor ifBoxable(const Accessor& accessor) {
    return accessor && accessor.type().isBoxable() ? accessor : Accessor{};
}

Accessor searchGetter(Class cls, Key key) {
    if (key == "retain"_sel || key == "autorelease"_sel || key == "init"_sel) {
        return {};  // They look like getters, but reading them would upset the object's count.
    }
    if (const auto getter = firstMethod(cls, {"get<Key>", "<key>", "is<Key>", "_<key>"}, key, 0)) {
        return ifBoxable({getter});
    }
    if (hasIndexedGetters(cls, key)) {
        return {.isArrayProxy = true};
    }
    return ifBoxable({.ivar = findIvarForKey(cls, key)});
}

Accessor searchTypedGetter(Class cls, Key key) {
    return hasKeysOfItsOwn(cls) ? Accessor{} : searchGetter(cls, key);
}

Accessor searchDirectGetter(Class cls, Key key) {
    return hasOriginalCoding(cls) ? searchGetter(cls, key) : Accessor{};
}

Accessor searchSetter(Class cls, Key key) {
    if (const DynamicMethod setter = findSetterMethod(cls, key)) {
        return ifBoxable({setter});
    }
    Ivar ivar = findIvarForKey(cls, key);
    return ifBoxable({.ivar = ivar != nullptr && !ivar->isConst ? ivar : nullptr});
}

void writeObjectIvar(id object, Ivar ivar, id value) {
    if (value != nil && ivar->objectType != nullptr &&
        !detail::isInstanceOf(value, *ivar->objectType)) {
        refuse(ErrorKind::WrongClass, "the member {} of {} holds a {}, and cannot take a {}",
               ivar->name, object_getClassName(object), ivar->objectType->name,
               object_getClassName(value));
    }
    object_setIvarWithStrongDefault(object, ivar, value);
}

}  // namespace

DynamicMethod DynamicMethod::find(Class cls, std::string_view pattern, Key key,
                                  std::size_t arguments) {
    Method method = class_getInstanceMethod(cls, selectorFor(pattern, key));
    if (method == nullptr) {
        return {};
    }
    const MethodShape& shape = MethodShape::of(*method->signature);
    return shape.isCallable() && shape.arguments().size() == arguments
               ? DynamicMethod{method, &shape}
               : DynamicMethod{};
}

Ref<Object> DynamicMethod::call(id object, std::initializer_list<id> arguments) const {
    return callBoxed(*shape, method->imp, object, method->name(), arguments, Conversion::Lenient);
}

ValueType Accessor::type() const {
    if (function) {
        const MethodShape& shape = *function.shape;
        return (shape.arguments().empty() ? shape.result() : shape.arguments()[0]).referent();
    }
    return ivar != nullptr ? ValueType::ofIvar(ivar) : ValueType::ofEncoding("@");
}

Ref<Object> Accessor::read(id object, Key key) const {
    if (function && function.shape->result().isNumber()) {
        std::uint64_t number = 0;
        function.shape->call(function.method->imp, object, function.method->name(), &number,
                             nullptr);
        return boxNumber(function.shape->result().code(), &number);
    }
    if (function) {
        return function.call(object);
    }
    if (isArrayProxy) {
        return makeArrayProxy(object, key);
    }
    return ivar->ownership == Ownership::Weak
               ? detail::adoptId(objc_loadWeakRetained(ivar->in(object)))
               : box(type(), ivar->in<void>(object));
}

void Accessor::readInto(id object, void* value) const {
    const auto copy = [&](const void* source) { type().copyConstruct(value, source); };
    if (!function) {
        copy(ivar->in<void>(object));
    } else if (function.shape->result().isReferenceToValue()) {
        callAndUse(function, object, nullptr, copy);
    } else {
        function.shape->call(function.method->imp, object, function.method->name(), value, nullptr);
    }
}

void Accessor::write(id object, void* value) const {
    if (function) {
        void* passed = function.shape->arguments()[0].isReferenceToValue() ? &value : value;
        callAndUse(function, object, &passed, [](const void* /*result*/) {});
    } else if (type().code() == '@') {
        writeObjectIvar(object, ivar, *static_cast<id*>(value));
    } else {
        type().destroy(ivar->in<void>(object));
        type().moveConstruct(ivar->in<void>(object), value);
    }
}

Accessor findGetter(Class cls, Key key) {
    return remembered<searchGetter>(cls, key);
}

Accessor findTypedGetter(Class cls, Key key) {
    return remembered<searchTypedGetter>(cls, key);
}

Accessor findDirectGetter(Class cls, Key key) {
    return remembered<searchDirectGetter>(cls, key);
}

Accessor findSetter(Class cls, Key key) {
    return remembered<searchSetter>(cls, key);
}

DynamicMethod findSetterMethod(Class cls, Key key) {
    return firstMethod(cls, {"set<Key>:", "_set<Key>:", "setIs<Key>:"}, key, 1);
}

Ivar findIvarForKey(Class cls, Key key) {
    SEL permission = "accessInstanceVariablesDirectly"_sel;
    if (cls->isMeta() || !class_respondsToSelector(cls->getIsa(), permission) ||
        !sendMessage<BOOL>(cls, permission)) {
        return nullptr;
    }
    for (const std::string_view pattern : {"_<key>", "_is<Key>", "<key>", "is<Key>"}) {
        Ivar ivar = class_getInstanceVariable(cls, nameFor(pattern, key).c_str());
        if (ivar != nullptr && !ivar->type.empty()) {
            // An ivar that was added by hand may not have the size that its type claims.
            return ValueType::ofIvar(ivar).size() <= ivar->size ? ivar : nullptr;
        }
    }
    return nullptr;
}

std::string describeKeys(Class cls, Key wanted) {
    std::set<std::string> candidates;
    {
        const LockedClass locked(cls);
        for (Class each = cls; each->data()->nonMetaClass->superclass != Nil;
             each = each->superclass) {
            for (const objc_method& method : each->data()->methods) {
                candidates.emplace(nameOf(method.name()));
            }
            for (const objc_ivar& ivar : each->data()->ivars) {
                candidates.emplace(ivar.name.substr(ivar.name.starts_with('_') ? 1 : 0));
            }
        }
    }
    std::string list;
    NearestWord nearest(nameOf(wanted));
    for (const std::string& name : candidates) {
        if (!name.empty() && name.find_first_of(".:") == std::string::npos && name[0] != '_' &&
            name != "class" && findGetter(cls, internSelector(name))) {
            list += (list.empty() ? "" : ", ") + name;
            nearest.consider(name);
        }
    }
    if (list.empty()) {
        return "It has no keys.";
    }
    const bool isSlip = nearest.isClose() && nearest.word() != nameOf(wanted);
    return fmt::format("{}Its keys are: {}.",
                       isSlip ? fmt::format("Did you mean '{}'? ", nearest.word()) : "", list);
}

}  // namespace miniobjc::runtime
