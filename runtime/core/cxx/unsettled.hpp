// An object whose C++ constructors or destructors are running has only some of its members. A
// virtual call would then not reach the overrides of classes further down, and nor does a send. We
// cannot know how far the constructors have got, but the sender's static type is sure to be there.
#pragma once

#include <miniobjc/detail/type_info.hpp>

#include "core/classes/objc_class.hpp"

namespace miniobjc::runtime {

/// Whether instances of `cls` have C++ members on more than one level. Only those get the bit.
inline bool isBuiltInStages(Class cls) noexcept {
    return cls->data()->cxxType == nullptr ||
           (!cls->hasAny(ClassFlag::Builtin) && cls->superclass.load()->data()->cxxType != nullptr);
}

inline bool isUnsettled(id object) noexcept {
    return detail::isInMemory(object) && (object->isa.load().bits() & detail::isaUnsettled) != 0;
}

void setUnsettled(id object, bool isSet) noexcept;

/// The class at which a search starts. Refuses if the method may meet members that are not there.
/// `staticType` is null for a call by name.
MINIOBJC_EXPORT Class startForUnsettled(id object, SEL selector, detail::TypeName* staticType);

/// A dying C++ object goes on counting, so that a Ref which outlasts it is noticed.
id retainWhileDying(id object) noexcept;
void failIfStillHeld(id object, Class cls) noexcept;

}  // namespace miniobjc::runtime
