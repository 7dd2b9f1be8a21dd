// What the parts of the C++ door share.
#pragma once

#include <string_view>

#include <miniobjc/detail/definition.hpp>

#include "core/base/errors.hpp"
#include "core/classes/objc_class.hpp"

namespace miniobjc::runtime {

/// Apple's API would cut a name off at a NUL. `what` is "class", "property" or the like.
inline void requireUsableName(std::string_view what, std::string_view name) {
    if (name.empty() || name.find('\0') != std::string_view::npos) {
        refuse(ErrorKind::InvalidArgument, "the name of a {} {}", what,
               name.empty() ? "cannot be empty" : "cannot contain a NUL character");
    }
}

/// A key path could not reach any other name.
inline void requireUsableKey(std::string_view what, std::string_view name) {
    requireUsableName(what, name);
    if (name.starts_with('@') || name.find_first_of(".:") != std::string_view::npos) {
        refuse(ErrorKind::InvalidArgument,
               "'{}' cannot be the name of a {}: a key has no '.' or ':', and no '@' in front",
               name, what);
    }
}

inline Ownership ownershipOf(detail::Storage storage) noexcept {
    return storage == detail::Storage::Strong ? Ownership::Strong
           : storage == detail::Storage::Weak ? Ownership::Weak
                                              : Ownership::Unretained;
}

/// Whether every instance of `cls` is of the C++ type. A duplicate class has its original's type.
inline bool hasCxxType(Class cls, const detail::TypeRecord& type) noexcept {
    for (; cls != Nil; cls = cls->superclass) {
        if (cls == type.cls || cls->data()->cxxType == &type) {
            return true;
        }
    }
    return false;
}

}  // namespace miniobjc::runtime
