// In Objective-C++, an Objective-C pointer is one more way of holding an object: it can be a
// receiver, an argument or a result of the C++ API.
#pragma once

#include <type_traits>

#include <miniobjc/object.hpp>

#ifdef __OBJC__

namespace miniobjc {
namespace detail {

template <class T>
concept ObjCPointer = std::is_pointer_v<T> && std::is_convertible_v<T, ::id>;

template <ObjCPointer T>
struct Holds<T> {
    using Class = Object;  // As in Objective-C itself, the class is not checked.
    static constexpr bool owns = __has_feature(objc_arc);
    static objc_object* id(T object) noexcept {
        return static_cast<objc_object*>((__bridge void*)object);
    }
    static T from(objc_object* object) noexcept { return (__bridge T) static_cast<void*>(object); }
};

}  // namespace detail

/// The object as Objective-C's `id`. ARC retains it as it does any other.
template <Receiver T>
id toObjC(T&& object) noexcept {
    return (__bridge id) static_cast<void*>(toId(object));
}

}  // namespace miniobjc

#endif
