// An ivar is a name and a type for some bytes of every instance.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <objc/runtime.h>
#include <miniobjc/detail/type_info.hpp>

namespace miniobjc::runtime {

struct CxxType;

/// How an ivar holds its object. ARC and the C++ door tell us; class_addIvar cannot.
enum class Ownership { Unknown, Strong, Weak, Unretained };

/// A word of each instance, in an ivar or deep in a struct, that ARC holds strongly or weakly.
struct OwnedWord {
    std::size_t offset;
    Ownership ownership;
};

}  // namespace miniobjc::runtime

struct objc_ivar {
    std::string name;  // Empty if anonymous.
    std::string type;
    std::size_t offset = 0;
    std::size_t size = 0;
    miniobjc::runtime::Ownership ownership = miniobjc::runtime::Ownership::Unknown;
    // For a C++ member:
    const miniobjc::detail::TypeInfo* cxxType = nullptr;
    const miniobjc::runtime::CxxType* objectType = nullptr;  // What it may hold, unless any object.
    bool isConst = false;

    template <class T = id>
    T* in(id object) const noexcept {
        return reinterpret_cast<T*>(reinterpret_cast<char*>(object) + offset);
    }
};

namespace miniobjc::runtime {

// Locking: the caller of these holds Runtime.

Ivar findOwnIvar(Class cls, std::string_view name) noexcept;

/// Places `ivar` after the present ones, and so makes instances larger.
objc_ivar& appendIvar(Class cls, objc_ivar ivar, std::size_t alignment);

}  // namespace miniobjc::runtime
