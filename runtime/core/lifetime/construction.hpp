// The start of an object: zeroed memory, an isa, and then the constructors of its ivars, from the
// root class down. `init` comes later, and is an ordinary message.
#pragma once

#include <string>

#include "core/base/cleanup.hpp"
#include "core/base/errors.hpp"
#include "core/lifetime/instance_memory.hpp"

namespace miniobjc::runtime {

/// The nearest class that was defined for a C++ type.
inline Class cxxClassOf(Class cls) noexcept {
    while (cls != Nil && cls->data()->cxxType == nullptr) {
        cls = cls->superclass;
    }
    return cls;
}

inline bool hasUsersCxxType(Class cls) noexcept {
    cls = cxxClassOf(cls);
    return cls != Nil && !cls->hasAny(ClassFlag::Builtin);
}

/// Whether instances of `cls` have C++ members on more than one level. Only those are ever
/// unsettled; see isa.hpp.
inline bool isBuiltInStages(Class cls) noexcept {
    return cls->data()->cxxType == nullptr ||
           (!cls->hasAny(ClassFlag::Builtin) && cls->superclass.load()->data()->cxxType != nullptr);
}

void setUnsettled(id object, bool isSet) noexcept;

/// Calls the .cxx_construct of `cls` itself. False if that has failed.
bool callConstructor(id object, Class cls);

/// make<T> runs the C++ constructor itself, and leaves only the ivars of subclasses.
enum class CxxMembers { ToBuild, Built };

/// Nil if a constructor has failed.
id constructOrAbandon(id object, CxxMembers members);

/// Teardown's step, with which a failed construction is undone too.
void object_cxxDestruct(id object, FirstException& thrown);
/// Destroys only the ivars that `cls` and its ancestors declare.
void object_cxxDestructFromClass(id object, Class cls, FirstException& thrown);

/// A failed constructor may have handed out `this`, so the object cannot simply be freed. It lives
/// on as a bare NSObject, with no ivars to destroy, until the last of those references goes.
void abandonInstance(id object);

std::string failureToAllocate(Class cls);
/// Asks the bad-alloc handler or the error handler what to do. Without either, it is fatal.
id failedAllocation(Class cls);

/// A host with an error handler may be unable to catch std::bad_alloc.
[[gnu::always_inline]] inline id allocateOrRefuse(Class cls, std::size_t extraBytes = 0) {
    try {
        return allocateInstance(cls, extraBytes);
    } catch (const std::bad_alloc&) {
        if (hasErrorHandler()) {
            throw Refusal(ErrorKind::OutOfMemory, failureToAllocate(cls));
        }
        throw;
    }
}

}  // namespace miniobjc::runtime
