// NSObject, the root class. Its methods are thin: each hands over to a function of the runtime.
#pragma once

#include "classes/builtin_class.hpp"

MINIOBJC_DECLARE_BUILTIN_CLASS(NSObject);

namespace miniobjc::runtime {

/// The methods that make a root class's instances countable and allocatable.
void addLifetimeMethods(BuiltinClass& root);

/// Says that those are the very methods that objc_retain and its fellows stand in for. Any later
/// change to them takes that back.
void allowShortcuts(Class root);

/// Installed by the C++ door, for a type that has no class yet: gives the class, or refuses.
inline Class (*classOfLateType)(const CxxType& type) = nullptr;

/// The class that defineClass made for `type`; for miniobjc::Object, NSObject.
inline Class definedClass(const CxxType& type) {
    Class cls = type.cls;
    if (cls == Nil) [[unlikely]] {
        return classOfLateType(type);
    }
    return cls;
}

}  // namespace miniobjc::runtime
