#include "observing/key_value_coding.hpp"

#include <miniobjc/key_value.hpp>

#include "calls/boxing.hpp"
#include "core/lifetime/change_class.hpp"
#include "core/lifetime/root_class.hpp"
#include "observing/accessor.hpp"
#include "observing/change.hpp"
#include "observing/observed_class.hpp"
#include "startup.hpp"

namespace miniobjc::runtime {
namespace {

// Set once, at start-up.
constinit IMP originalValueForKey = nullptr;
constinit IMP originalValueForKeyPath = nullptr;

id getValue(id self, id name) {
    Key key = keyOf(name);
    const Accessor getter = findGetter(realClass(self), key);
    return getter ? autoreleased(getter.read(self, key))
                  : sendMessage<id>(self, "valueForUndefinedKey:"_sel, name);
}

void setValue(id self, id value, id name) {
    Key key = keyOf(name);
    const Accessor setter = findSetter(realClass(self), key);
    if (!setter) {
        return sendMessage(self, "setValue:forUndefinedKey:"_sel, value, name);
    }
    const ValueType type = setter.type();
    if (value == nil && !type.isObject()) {
        return sendMessage(self, "setNilValueForKey:"_sel, name);
    }
    ValueBuffer unboxed(type);
    unboxed.fill([&](void* memory) { unbox(value, type, memory, Conversion::Lenient); });
    const auto write = [&] { setter.write(self, unboxed.data()); };
    if (setter.function && notifiesByItself(realClass(self), setter.function.method->name())) {
        write();
    } else {
        changeIfAutomatic(self, key, {}, write);
    }
}

/// Sends `last` to self if the path is one key; else `rest`, to the value of its first key.
template <class Result, class... Leading>
Result alongPath(id self, id path, SEL last, SEL rest, Leading... leading) {
    const std::string text = textOfKey(path);
    const std::size_t dot = text.find('.');
    if (dot == std::string::npos) {
        return sendMessage<Result>(self, last, leading..., path);
    }
    checkLengthOfPath(text);
    const Ref<Object> head = valueForKey(self, internKey(text.substr(0, dot)));
    return sendMessage<Result>(objc_retainAutorelease(toId(head)), rest, leading...,
                               toId(String(text.substr(dot + 1))));
}

id getValueAtPath(id self, id path) {
    return alongPath<id>(self, path, "valueForKey:"_sel, "valueForKeyPath:"_sel);
}

template <class Handle>
Handle requireA(id object, std::string_view what) {
    Handle handle = Handle::from(object);
    if (object != nil && !handle) {
        refuse(ErrorKind::InvalidArgument, "expected {}, but got {}", what,
               object_getClassName(object));
    }
    return handle;
}

void addCodingMethods() {
    BuiltinClass(NSObjectClass, "NSKeyValueCoding")
        .classMethod("accessInstanceVariablesDirectly", [](Class, SEL) { return true; })
        .method("valueForKey:", [](id self, SEL, id key) { return getValue(self, key); })
        .method("setValue:forKey:",
                [](id self, SEL, id value, id key) { setValue(self, value, key); })
        .method("valueForKeyPath:",
                [](id self, SEL, id path) { return getValueAtPath(self, path); })
        .method("setValue:forKeyPath:",
                [](id self, SEL cmd, id value, id path) {
                    alongPath<void>(self, path, "setValue:forKey:"_sel, cmd, value);
                })
        .method("mutableArrayValueForKeyPath:",
                [](id self, SEL cmd, id path) {
                    return alongPath<id>(self, path, "mutableArrayValueForKey:"_sel, cmd);
                })
        .method("valueForUndefinedKey:",
                [](id self, SEL cmd, id key) -> id {
                    refuseUndefinedKey(self, realClass(self), keyOf(key), nameOf(cmd));
                })
        .method("setValue:forUndefinedKey:",
                [](id self, SEL cmd, id, id key) {
                    refuseUndefinedKey(self, realClass(self), keyOf(key), nameOf(cmd));
                })
        .method(
            "setNilValueForKey:",
            [](id self, SEL, id key) {
                refuse(
                    ErrorKind::InvalidArgument,
                    "[<{} {}> setNilValueForKey]: could not set nil as the value for the key {}.",
                    classBehindHiddenSubclass(self, nullptr)->name(), static_cast<void*>(self),
                    textOfKey(key));
            })
        .method("dictionaryWithValuesForKeys:",
                [](id self, SEL, id keys) {
                    MutableDictionary values = MutableDictionary::create();
                    for (const Ref<Object>& key : requireA<Array>(keys, "an array of keys")) {
                        values.set(key,
                                   nilAsNull(sendForObject(self, "valueForKey:"_sel, toId(key))));
                    }
                    return objc_autorelease(sendMessage<id>(toId(values), "copy"_sel));
                })
        .method("setValuesForKeysWithDictionary:", [](id self, SEL, id dictionary) {
            const auto values = requireA<Dictionary>(dictionary, "a dictionary");
            for (const Ref<Object>& key : values.keys()) {
                const Ref<Object> value = values.get(key);
                sendMessage(self, "setValue:forKey:"_sel, value == null() ? nil : toId(value),
                            toId(key));
            }
        });
}

/// "@sum.price" and its kind. `values` are those of the path after the operator.
Ref<Object> applyOperator(std::string_view name, const Array& values) {
    Ref<Object> best;
    double sum = 0;
    for (const Ref<Object>& value : values) {
        if (value == null()) {
            continue;
        }
        if (name == "@sum" || name == "@avg") {
            sum += sendMessage<double>(toId(value), "doubleValue"_sel);
        } else if (!best || sendMessage<long>(toId(value), "compare:"_sel, toId(best)) ==
                                (name == "@max" ? 1 : -1)) {
            best = value;
        }
    }
    if (name == "@avg" && values.size() != 0) {
        return Number(sum / static_cast<double>(values.size()));
    }
    return name == "@sum" ? Number(sum) : best;
}

Array mapValues(id array, SEL getter, id key) {
    std::vector<Ref<Object>> values;
    for (const Ref<Object>& element : Array::from(array)) {
        values.push_back(element == null() ? element
                                           : nilAsNull(sendForObject(toId(element), getter, key)));
    }
    return Array(values);
}

id getValueAtPathOfArray(id self, id path) {
    const std::string text = textOfKey(path);
    const std::string name = text.substr(0, text.find('.'));
    if (name == text || !name.starts_with('@')) {
        return getValueAtPath(self, path);
    }
    if (name != "@sum" && name != "@avg" && name != "@min" && name != "@max") {
        refuse(ErrorKind::InvalidArgument, "{} is not one of @sum, @avg, @min and @max", name);
    }
    const String rest(text.substr(name.size() + 1));
    return autoreleased(applyOperator(name, mapValues(self, "valueForKeyPath:"_sel, toId(rest))));
}

/// In a collection, "@count" means the collection's own key "count".
template <class OfContents>
id getValueOfCollection(id self, id key, const OfContents& ofContents) {
    const std::string text = textOfKey(key);
    return text.starts_with('@') ? getValue(self, toId(String(text.substr(1)))) : ofContents();
}

void addCollectionMethods() {
    BuiltinClass(NSArrayClass, "NSKeyValueCoding")
        .method("valueForKey:",
                [](id self, SEL, id key) {
                    return getValueOfCollection(self, key, [&] {
                        return autoreleased(mapValues(self, "valueForKey:"_sel, key));
                    });
                })
        .method("valueForKeyPath:",
                [](id self, SEL, id path) { return getValueAtPathOfArray(self, path); })
        .method("setValue:forKey:", [](id self, SEL cmd, id value, id key) {
            for (const Ref<Object>& element : Array::from(self)) {
                sendMessage(toId(element), cmd, value, key);
            }
        });
    BuiltinClass(NSDictionaryClass, "NSKeyValueCoding")
        .method("valueForKey:", [](id self, SEL, id key) {
            return getValueOfCollection(
                self, key, [&] { return sendMessage<id>(self, "objectForKey:"_sel, key); });
        });
    BuiltinClass(NSMutableDictionaryClass, "NSKeyValueCoding")
        .method("setValue:forKey:", [](id self, SEL, id value, id key) {
            changeIfAutomatic(self, keyOf(key), {}, [&] {
                value != nil ? sendMessage(self, "setObject:forKey:"_sel, value, key)
                             : sendMessage(self, "removeObjectForKey:"_sel, key);
            });
        });
}

}  // namespace

void installKeyValueCoding() {
    addCodingMethods();
    addCollectionMethods();
    originalValueForKey = lookUpImpQuietly(&NSObjectClass, "valueForKey:"_sel);
    originalValueForKeyPath = lookUpImpQuietly(&NSObjectClass, "valueForKeyPath:"_sel);
}

bool hasKeysOfItsOwn(Class cls) {
    const auto isOverridden = [&](SEL name) {
        return lookUpImpQuietly(cls, name) != lookUpImpQuietly(&NSObjectClass, name);
    };
    return isOverridden("valueForKey:"_sel) || isOverridden("valueForUndefinedKey:"_sel);
}

bool hasOriginalCoding(Class cls) {
    return lookUpImpQuietly(cls, "valueForKey:"_sel) == originalValueForKey &&
           lookUpImpQuietly(cls, "valueForKeyPath:"_sel) == originalValueForKeyPath;
}

void refuseUndefinedKey(id object, Class cls, Key key, std::string_view operation) {
    MutableDictionary userInfo = MutableDictionary::create();
    // The Error would outlive an object that is being destroyed.
    userInfo.set(String("NSTargetObjectUserInfoKey"),
                 nilAsNull(Weak<Object>(retained(object)).lock()));
    userInfo.set(String("NSUnknownUserInfoKey"), String(nameOf(key)));
    const bool isReadOnly = operation.starts_with("set") && findGetter(cls, key);
    throw Refusal(
        ErrorKind::UndefinedKey,
        fmt::format(
            "[<{} {}> {}]: this class is not key value coding-compliant for the key {}. {}",
            object != nil ? classBehindHiddenSubclass(object, nullptr)->name() : cls->name(),
            static_cast<void*>(object), operation, nameOf(key),
            isReadOnly ? "It is read-only." : describeKeys(cls, key)),
        toId(userInfo));
}

}  // namespace miniobjc::runtime

namespace miniobjc::detail {

using namespace runtime;

Ref<Object> valueForKeyPath(objc_object* object, std::string_view keyPath) {
    return sendForObject(object, "valueForKeyPath:"_sel, toId(String(keyPath)));
}

void setValueForKeyPath(objc_object* object, std::string_view keyPath, objc_object* value) {
    const AutoreleasePool pool;
    sendMessage(object, "setValue:forKeyPath:"_sel, value, toId(String(keyPath)));
}

MutableArray mutableArrayForKeyPath(objc_object* object, std::string_view keyPath) {
    return MutableArray::from(
        sendForObject(object, "mutableArrayValueForKeyPath:"_sel, toId(String(keyPath))));
}

}  // namespace miniobjc::detail
