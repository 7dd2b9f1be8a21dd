// An object whose C++ constructors or destructors are running has only some of its members. A
// virtual call would then not reach the overrides of classes further down, and nor does a send. We
// cannot know how far the constructors have got, but the sender's static type is sure to be there.
#pragma once

#include <miniobjc/detail/type_info.hpp>

#include "core/classes/objc_class.hpp"

namespace miniobjc::runtime {

inline bool isUnsettled(id object) noexcept {
    return detail::isInMemory(object) && (object->isa.load().bits() & detail::isaUnsettled) != 0;
}

/// The class at which a search starts. Refuses if the method may meet members that are not there.
/// `staticType` is null for a call by name.
MINIOBJC_EXPORT Class startForUnsettled(id object, SEL selector, detail::TypeName* staticType);

}  // namespace miniobjc::runtime
