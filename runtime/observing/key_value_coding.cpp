#include "observing/key_value_coding.hpp"

#include <miniobjc/key_value.hpp>

#include "calls/boxing.hpp"
#include "core/lifetime/change_class.hpp"
#include "core/lifetime/root_class.hpp"
#include "observing/accessor.hpp"
#include "observing/change.hpp"
#include "observing/collection_coding.hpp"
#include "observing/observed_class.hpp"
#include "startup.hpp"

namespace miniobjc::runtime {
namespace {

// Set once, at start-up.
constinit IMP originalValueForKey = nullptr;
constinit IMP originalValueForKeyPath = nullptr;

/// The set that the C++ door has asked for. It goes as Apple's message, so that overrides count,
/// and is known again by its value and last key.
struct ExactSet {
    id value;
    std::string_view key;
};
constinit thread_local const ExactSet* exactSet = nullptr;

class ExactSetScope {
public:
    explicit ExactSetScope(const ExactSet* set) noexcept : outer_(std::exchange(exactSet, set)) {}
    ExactSetScope(const ExactSetScope&) = delete;
    ~ExactSetScope() { exactSet = outer_; }

private:
    const ExactSet* outer_;
};

Conversion conversionFor(id value, const Key& key) {
    return exactSet != nullptr && exactSet->value == value && exactSet->key == nameOf(key)
               ? Conversion::Exact
               : Conversion::Lenient;
}

void holdToDeclaration(id self, id value, const Key& key, const Accessor& setter) {
    if (setter.isReadOnly) {
        refuseUndefinedKey(self, realClass(self), key, "setValueForKey");
    }
    if (value != nil && setter.valueClass != Nil &&
        !sendMessage<BOOL>(value, "isKindOfClass:"_sel, setter.valueClass)) {
        refuse(ErrorKind::WrongClass, "the key '{}' of {} holds a {}, and cannot take a {}",
               nameOf(key), originalClass(realClass(self))->name(), setter.valueClass->name(),
               object_getClassName(value));
    }
}

void setValue(id self, id value, id name) {
    const Key key = keyOf(name);
    const Conversion conversion = conversionFor(value, key);
    const ExactSetScope ended(nullptr);  // What a setter or an observer sets is their own affair.
    const Accessor setter = findSetter(realClass(self), key);
    if (!setter) {
        return sendMessage(self, "setValue:forUndefinedKey:"_sel, value, name);
    }
    if (conversion == Conversion::Exact) {
        holdToDeclaration(self, value, key, setter);
    }
    const ValueType type = setter.type();
    if (value == nil && !type.isObject()) {
        return sendMessage(self, "setNilValueForKey:"_sel, name);
    }
    ValueBuffer unboxed(type);
    try {
        unboxed.fill([&](void* memory) { unbox(value, type, memory, conversion); });
    } catch (const Refusal& refusal) {
        refuse(refusal.kind(), "the key '{}' of {}: {}", nameOf(key),
               originalClass(realClass(self))->name(), refusal.what());
    }
    const auto write = [&] { setter.write(self, unboxed.data()); };
    if (setter.function && notifiesByItself(realClass(self), setter.function.method->name())) {
        write();
    } else {
        changeIfAutomatic(self, key, {}, write);
    }
}

/// Calls `send(receiver, selector, name)`: with self and `last` if the path is one key; else with
/// the value of its first key, `rest`, and the rest of the path.
template <class Send>
auto alongPath(id self, id path, SEL last, SEL rest, const Send& send) {
    const std::string text = textOfKey(path);
    const std::size_t dot = text.find('.');
    if (dot == std::string::npos) {
        return send(self, last, path);
    }
    checkLengthOfPath(text);
    const Ref<Object> head =
        sendForObject(self, "valueForKey:"_sel, toId(String(text.substr(0, dot))));
    return send(objc_retainAutorelease(toId(head)), rest, toId(String(text.substr(dot + 1))));
}

id getAlongPath(id self, id path, SEL last, SEL rest) {
    return alongPath(self, path, last, rest, sendMessage<id, id>);
}

bool validate(id self, id* value, id key, id* error) {
    Method validator = methodFor(realClass(self), "validate<Key>:error:", keyOf(key));
    return validator == nullptr || sendMessage<BOOL>(self, validator->name(), value, error);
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
                    alongPath(self, path, "setValue:forKey:"_sel, cmd,
                              [&](id owner, SEL selector, id name) {
                                  sendMessage(owner, selector, value, name);
                              });
                })
        .method("mutableArrayValueForKeyPath:",
                [](id self, SEL cmd, id path) {
                    return getAlongPath(self, path, "mutableArrayValueForKey:"_sel, cmd);
                })
        .method("mutableSetValueForKeyPath:",
                [](id self, SEL cmd, id path) {
                    return getAlongPath(self, path, "mutableSetValueForKey:"_sel, cmd);
                })
        .method("validateValue:forKey:error:",
                [](id self, SEL, id* value, id key, id* error) {
                    return validate(self, value, key, error);
                })
        .method("validateValue:forKeyPath:error:",
                [](id self, SEL cmd, id* value, id path, id* error) {
                    return alongPath(self, path, "validateValue:forKey:error:"_sel, cmd,
                                     [&](id owner, SEL selector, id name) {
                                         return sendMessage<bool>(owner, selector, value, name,
                                                                  error);
                                     });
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

}  // namespace

void installKeyValueCoding() {
    addCodingMethods();
    addCodingToCollections();
    originalValueForKey = lookUpImpQuietly(&NSObjectClass, "valueForKey:"_sel);
    originalValueForKeyPath = lookUpImpQuietly(&NSObjectClass, "valueForKeyPath:"_sel);
}

id getValue(id self, id name) {
    const Key key = keyOf(name);
    const Accessor getter = findGetter(realClass(self), key);
    return getter ? autoreleased(getter.read(self, key))
                  : sendMessage<id>(self, "valueForUndefinedKey:"_sel, name);
}

id getValueAtPath(id self, id path) {
    return getAlongPath(self, path, "valueForKey:"_sel, "valueForKeyPath:"_sel);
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

void refuseUndefinedKey(id object, Class cls, const Key& key, std::string_view operation) {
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
    const ExactSet set{value, keyPath.substr(keyPath.rfind('.') + 1)};
    const ExactSetScope scope(&set);
    sendMessage(object, "setValue:forKeyPath:"_sel, value, toId(String(keyPath)));
}

MutableArray mutableArrayForKeyPath(objc_object* object, std::string_view keyPath) {
    return MutableArray::from(
        sendForObject(object, "mutableArrayValueForKeyPath:"_sel, toId(String(keyPath))));
}

MutableSet mutableSetForKeyPath(objc_object* object, std::string_view keyPath) {
    return MutableSet::from(
        sendForObject(object, "mutableSetValueForKeyPath:"_sel, toId(String(keyPath))));
}

}  // namespace miniobjc::detail
