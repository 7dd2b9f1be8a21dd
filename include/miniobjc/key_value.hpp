// Key-value coding: reading and writing a property by its name, or by a path such as "owner.name".
#pragma once

#include <string_view>
#include <utility>

#include <miniobjc/boxing.hpp>
#include <miniobjc/collections.hpp>

namespace miniobjc {

namespace detail {

MINIOBJC_EXPORT Ref<Object> valueForKeyPath(objc_object* object, std::string_view keyPath);
MINIOBJC_EXPORT void setValueForKeyPath(objc_object* object, std::string_view keyPath,
                                        objc_object* value);
MINIOBJC_EXPORT MutableArray mutableArrayForKeyPath(objc_object* object, std::string_view keyPath);
MINIOBJC_EXPORT MutableSet mutableSetForKeyPath(objc_object* object, std::string_view keyPath);

}  // namespace detail

/// Boxed, unless T is given. Where a link of the path is nil, the result is empty.
template <class T = Ref<Object>, Receiver From>
T valueForKey(From&& object, std::string_view keyPath) {
    const Ref<Object> boxed = detail::valueForKeyPath(toId(object), keyPath);
    if constexpr (std::is_default_constructible_v<T>) {
        if (!boxed) {
            return T();
        }
    }
    return unbox<T>(boxed);
}

/// `value` is an object, or anything that `box` takes. What `unbox` would refuse, such as 3.9 for
/// an int, is an Error, and so is a read-only property. Where a link of the path is nil, nothing
/// happens.
template <Receiver To, class T>
void setValueForKey(To&& object, std::string_view keyPath, T&& value) {
    if constexpr (Receiver<T>) {
        detail::setValueForKeyPath(toId(object), keyPath, toId(value));
    } else {
        detail::setValueForKeyPath(toId(object), keyPath, toId(box(std::forward<T>(value))));
    }
}

/// A stand-in for an array property. Changing it changes the property, and tells observers which
/// elements were inserted, removed or replaced.
template <Receiver Of>
MutableArray mutableArrayForKey(Of&& object, std::string_view keyPath) {
    return detail::mutableArrayForKeyPath(toId(object), keyPath);
}

/// The same for a set property.
template <Receiver Of>
MutableSet mutableSetForKey(Of&& object, std::string_view keyPath) {
    return detail::mutableSetForKeyPath(toId(object), keyPath);
}

}  // namespace miniobjc
