// The trick at the heart of key-value observing. An observed object moves to a subclass made for
// the purpose, whose setters tell observers and call the real ones:
//
//     rex  --isa--> NSKVONotifying_Dog    setAge:  class  dealloc  _isKVOA
//                         | superclass
//     fido --isa-->      Dog              setAge:  age  speak
//
// So an object that nobody observes pays nothing, and Dog itself is never touched.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <miniobjc/observe.hpp>

#include "calls/method_shape.hpp"
#include "coding/key.hpp"
#include "core/classes/class_memo.hpp"

namespace miniobjc::runtime {

struct Mutator;

/// What a class says about one of its keys. It is asked once, unless C++ declares more.
struct KeyTraits {
    bool isAutomatic = false;
    std::shared_ptr<const std::vector<KeyPath>> dependsOn;  // Null for none.
};

/// One method of a notifying class. All setters of a type share one IMP, which finds this by _cmd.
struct Override {
    Key key;
    const Signature* signature = nullptr;
    IMP imp = nullptr;

    const Mutator* mutator = nullptr;  // Null for a setter.
    char operandCode = 0;
    std::optional<std::uint8_t> operandRegister = {};  // Of the integer ones after self and _cmd.
};

struct ClassOverride {
    explicit operator bool() const noexcept { return original != Nil; }

    Override entry;
    Class original = Nil;       // The class that has the real method.
    IMP originalImp = nullptr;  // Null if it has to be looked up each time.
    ClassStamp stamp = {};      // Of the class that was asked about.
};

/// The runtime makes hidden subclasses for two ends, and the other is extendObject.
inline bool isNotifying(Class cls) noexcept {
    return cls->hasAny(ClassFlag::GoesWithSuperclass) && !cls->hasAny(ClassFlag::OfOneObject);
}

/// The notifying class among `cls` and its ancestors, or null. There is at most one.
inline Class notifyingClassIn(Class cls) noexcept {
    while (cls != Nil && !isNotifying(cls)) {
        cls = cls->superclass;
    }
    return cls;
}

/// The class that a notifying class stands in for; any other class is its own.
inline Class originalClass(Class cls) noexcept {
    return isNotifying(cls) ? cls->superclass.load() : cls;
}

/// For an instance of `cls`, which may have just left its notifying class. Empty if there is none.
ClassOverride findOverride(Class cls, SEL selector);
/// In any class. `selector` may be any bits.
bool isNameOfOverride(SEL selector);

/// Hears of each new method, which may be a setter of a key that is observed already.
/// Locking: the caller holds Runtime.
void overrideIfObserved(Method method) noexcept;

/// After a module has gone, or the superclass has changed: drops what was remembered about the
/// class's keys, and brings the overrides up to date. Locking: the caller holds Runtime.
void forgetRemovedKeys(Class original);

/// Has `cls` and its subclasses asked about the key again. False if none had been asked yet.
bool forgetTraits(Class cls, const Key& key);

/// For a class that is being disposed of.
void forgetObservedClass(Class cls) noexcept;

// These run a user's code, so the caller holds no lock.

KeyTraits traitsOf(Class cls, const Key& key);

/// The class that an instance of `cls` must have for `key` to notify: its notifying subclass, or
/// `cls` itself if it is or inherits from one, or if the key is manual.
Class classThatNotifies(Class cls, const Key& key);

/// The same for all the keys that the notifying class `model` has.
Class classThatNotifiesLike(Class model, Class cls);

}  // namespace miniobjc::runtime
