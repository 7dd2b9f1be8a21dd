// How each C++ type crosses an IMP. However it is held, an object crosses as a plain `id`, so that
// Objective-C can call the method and be called. Everything else crosses as itself.
#pragma once

#include <type_traits>
#include <utility>

#include <miniobjc/class_handle.hpp>
#include <miniobjc/detail/lookup.hpp>
#include <miniobjc/ref.hpp>

namespace miniobjc::detail {

/// Not `Ref<T>&` or `T*&`: those are out-parameters, and cross as the references that they are.
template <class T>
concept CrossesAsId = requires {
    HolderOf<T>::owns;
}
&&(!std::is_lvalue_reference_v<T> || std::is_const_v<std::remove_reference_t<T>> ||
   ObjectType<std::remove_reference_t<T>>);

/// Reports an object that is not the T that a method takes or a selector returns.
MINIOBJC_EXPORT void reportWrongClass(objc_object* object, TypeName& wanted, objc_object* self,
                                      objc_selector* selector);

/// An argument that the sender keeps alive, so that passing a Ref costs no retain.
template <class T>
struct Borrowed {
    template <Receiver Given>
    requires std::is_convertible_v<typename HolderOf<Given>::Class*, T*> Borrowed(Given&& given)
        : object(toId(given)) {}
    Borrowed(std::nullptr_t) noexcept : object(nullptr) {}

    objc_object* object;
};

/// The sender converts its argument to a `Passed` and `pack`s that as a `Type`. The method checks
/// that it `accepts` it, and `unpack`s it.
template <class T>
struct Wire {
    using Passed = T;
    using Type = T;
    static T&& pack(T& value) noexcept { return detail::pass<T>(value); }
    static bool accepts(const T& /*value*/, objc_object*, objc_selector*) noexcept { return true; }
    static T&& unpack(T& value) noexcept { return detail::pass<T>(value); }
};

template <>
struct Wire<void> {
    using Type = void;
};

template <>
struct Wire<ClassHandle> {
    using Passed = ClassHandle;
    using Type = objc_class*;
    static objc_class* pack(ClassHandle cls) { return cls.get(); }
    static bool accepts(objc_class* /*cls*/, objc_object*, objc_selector*) noexcept { return true; }
    static ClassHandle unpack(objc_class* cls) noexcept { return cls; }
};

template <CrossesAsId T>
struct Wire<T> {
    using Class = typename HolderOf<T>::Class;
    static constexpr bool isReference = ObjectType<std::remove_reference_t<T>>;
    static constexpr bool isPointerLike = std::is_pointer_v<std::remove_cvref_t<T>> ||
                                          std::is_same_v<std::remove_cvref_t<T>, Ref<Class>>;
    static_assert(!isReference || std::is_reference_v<T>,
                  "an object cannot be passed by value: use Ref<T>, T* or T&");

    using Passed = std::conditional_t<isPointerLike, Borrowed<Class>, T>;
    using Type = objc_object*;

    static objc_object* pack(Passed& value) noexcept {
        if constexpr (isPointerLike) {
            return value.object;
        } else {
            return toId(value);
        }
    }

    /// A signature says only `id`, so the class is checked here, whoever the sender is.
    static bool accepts(objc_object* object, objc_object* self, objc_selector* selector) {
        if ((object == nullptr && !isReference) || isKindOf<Class>(object)) [[likely]] {
            return true;
        }
        reportWrongClass(object, typeName<std::remove_const_t<Class>>, self, selector);
        return false;
    }

    static decltype(auto) unpack(objc_object* object) { return HolderOf<T>::from(object); }
};

template <class T>
using WireType = typename Wire<T>::Type;

template <class Result, class... Arguments>
constexpr const SignatureInfo& signatureOf() noexcept {
    static_assert(!(CrossesAsId<Result> && std::is_reference_v<Result>),
                  "a method cannot return an object by reference: return Ref<T> or T*");
    return signatureInfo<WireType<Result>, WireType<Arguments>...>;
}

template <class Result>
concept HasEmptyValue = std::is_void_v<Result> || std::is_default_constructible_v<Result>;

/// What a send to nil gives.
template <class Result>
Result noResult(objc_object* receiver, objc_selector* selector) {
    if constexpr (HasEmptyValue<Result>) {
        return Result();
    } else {
        reportNoResult(receiver, selector, typeName<Result>);
        failWithoutResult(selector);
    }
}

/// Apple's naming rules, which say who owns an object that a method returns.
enum class Family {
    None,      // The result is the pool's, or someone else's.
    Creating,  // alloc, copy, mutableCopy, new: it is the caller's.
    Init,      // The same, and the method takes over a reference to its receiver.
};

MINIOBJC_EXPORT Family familyOf(objc_selector* selector) noexcept;

}  // namespace miniobjc::detail
