// The trick at the heart of key-value observing. An observed object moves to a subclass made for
// the purpose, whose setters tell observers and call the real ones:
//
//     rex  --isa--> NSKVONotifying_Dog    setAge:  class  dealloc  _isKVOA
//                         | superclass
//     fido --isa-->      Dog              setAge:  age  speak
//
// So an object that nobody observes pays nothing, and Dog itself is never touched.
#pragma once

#include <vector>

#include <miniobjc/observe.hpp>

#include "calls/method_shape.hpp"
#include "core/classes/objc_class.hpp"
#include "observing/key.hpp"

namespace miniobjc::runtime {

/// What a class says about one of its keys. It is asked once.
struct KeyTraits {
    bool isAutomatic = false;
    std::vector<KeyPath> dependsOn;
};

/// One method of a notifying class. All setters of a type share one IMP, which finds this by _cmd.
struct Override {
    Key key;
    const MethodShape* shape = nullptr;
    ChangeKind kind = ChangeKind::Setting;
    std::size_t indexArgument = 0;  // For the other kinds: where the index or index set is.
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

/// Null if the notifying subclass of `original` has no such method.
const Override* findOverride(Class original, SEL selector) noexcept;
bool notifiesByItself(Class cls, SEL selector) noexcept;

/// After a module has gone: drops what was remembered about the class's keys, and the overrides of
/// methods that it no longer has. Locking: the caller holds Runtime.
void forgetRemovedKeys(Class original);

/// For a class that is being disposed of.
void forgetObservedClass(Class cls) noexcept;

// These run a user's code, so the caller holds no lock.

KeyTraits traitsOf(Class cls, Key key);

/// The class that an instance of `cls` must have for `key` to notify: its notifying subclass, or
/// `cls` itself if it is or inherits from one.
Class classThatNotifies(Class cls, Key key);

/// The notifying subclass of `original`, with all the keys that `model` has.
Class notifyingClassLike(Class model, Class original);

}  // namespace miniobjc::runtime
