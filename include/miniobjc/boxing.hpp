// Any copyable value as an object, and back: a number as an NSNumber, text as an NSString, and
// anything else as an NSValue. An object stays itself.
#pragma once

#include <new>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <miniobjc/detail/composition.hpp>
#include <miniobjc/detail/wire.hpp>

namespace miniobjc {

namespace detail {

MINIOBJC_EXPORT Ref<Object> boxValue(const TypeInfo& type, const void* value);
/// Into uninitialised memory. False after an error.
MINIOBJC_EXPORT bool unboxValue(objc_object* boxed, const TypeInfo& type, void* value);
MINIOBJC_EXPORT void reportWrongBox(objc_object* boxed, TypeName& wanted);
[[noreturn]] MINIOBJC_EXPORT void failWithoutValue() noexcept;

}  // namespace detail

template <class T>
Ref<Object> box(const T& value) {
    if constexpr (Receiver<const T&>) {
        return cast<Object>(value);
    } else if constexpr (std::is_convertible_v<const T&, std::string_view> &&
                         !std::is_same_v<T, std::string>) {
        if constexpr (std::is_pointer_v<T>) {
            return value != nullptr ? box(std::string(value)) : nullptr;
        } else {
            return box(std::string(value));
        }
    } else {
        static_assert(std::is_copy_constructible_v<T>, "box: the value must be copyable");
        return detail::boxValue(detail::reflectedTypeInfo<T>, __builtin_addressof(value));
    }
}

/// A box of another type is an Error, and so is a number that a T cannot hold: 3.5 for an int.
/// An Array will do for a vector, a Dictionary for a map or a struct, and a name for an enum.
template <class T, Receiver From>
T unbox(From&& boxed) {
    if constexpr (detail::CrossesAsId<T>) {
        using Class = std::remove_const_t<typename detail::Wire<T>::Class>;
        if (toId(boxed) == nullptr || isKindOf<Class>(boxed)) {
            return detail::HolderOf<T>::from(toId(boxed));
        }
        detail::reportWrongBox(toId(boxed), detail::typeName<Class>);
    } else {
        using Stored = detail::WireType<T>;
        alignas(Stored) unsigned char memory[sizeof(Stored)];
        if (detail::unboxValue(toId(boxed), detail::reflectedTypeInfo<Stored>, memory)) {
            const struct Destroyer {
                Stored* value;
                ~Destroyer() { value->~Stored(); }
            } filled{std::launder(reinterpret_cast<Stored*>(memory))};
            return std::move(*filled.value);
        }
    }
    if constexpr (std::is_default_constructible_v<T>) {
        return T();
    } else {
        detail::failWithoutValue();
    }
}

}  // namespace miniobjc
