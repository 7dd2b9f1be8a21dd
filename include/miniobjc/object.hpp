// The base of every C++ type that is to be a runtime class, and the ways of holding one.
#pragma once

#include <cstddef>
#include <type_traits>

#include <miniobjc/detail/construction.hpp>

namespace miniobjc {

/// An instance of NSObject. Derive from it; your members are the ivars.
///
/// Objects come only from make<T>(). `this` is alive throughout a constructor: it may be retained,
/// weakly referenced and messaged, as the type that is being built. The destructor is teardown's
/// .cxx_destruct step.
class MINIOBJC_EXPORT Object {
public:
    Object() { detail::claimIsa(this); }
    /// A copy is a new object, with its own isa and count.
    Object(const Object& /*other*/) : Object() {}
    Object& operator=(const Object& /*other*/) noexcept {
        return *this;
    }  // NOLINT(*-self-assignment)

    static void* operator new(std::size_t) = delete;
    static void* operator new[](std::size_t) = delete;
    static void operator delete(void*) = delete;  // An object goes when its last Ref does.
    static void operator delete[](void*) = delete;

private:
    // Bytes, so that Object needs no alignment and a tagged pointer is a valid Object*.
    [[maybe_unused]] unsigned char isa_[8];
};

namespace detail {

/// Specialised for each type that stands for an object: which `Class` of object, how to get its
/// `id`, how to make one `from` an id, and whether it `owns` a reference.
template <class Holder>
struct Holds {};

template <ObjectType T>
struct Holds<T*> {
    using Class = T;
    static constexpr bool owns = false;
    static objc_object* id(T* object) noexcept {
        return static_cast<objc_object*>(const_cast<void*>(static_cast<const void*>(object)));
    }
    static T* from(objc_object* object) noexcept { return reinterpret_cast<T*>(object); }
};

/// A reference.
template <ObjectType T>
struct Holds<T> {
    using Class = T;
    static constexpr bool owns = false;
    static objc_object* id(T& object) noexcept {
        return Holds<T*>::id(__builtin_addressof(object));
    }
    static T& from(objc_object* object) noexcept { return *Holds<T*>::from(object); }
};

template <>
struct Holds<objc_object*> {
    using Class = Object;
    static constexpr bool owns = false;
    static objc_object* id(objc_object* object) noexcept { return object; }
    static objc_object* from(objc_object* object) noexcept { return object; }
};

template <>
struct Holds<objc_class*> {
    using Class = Object;
    static objc_object* id(objc_class* cls) noexcept { return reinterpret_cast<objc_object*>(cls); }
};

template <>
struct Holds<std::nullptr_t> {
    using Class = Object;
    static objc_object* id(std::nullptr_t) noexcept { return nullptr; }
};

template <class T>
using HolderOf = Holds<std::conditional_t<ObjectType<std::remove_reference_t<T>>,
                                          std::remove_reference_t<T>, std::remove_cvref_t<T>>>;

}  // namespace detail

/// Anything that stands for an object: a Ref, a pointer, a reference, a ClassHandle or an `id`.
template <class T>
concept Receiver = requires {
    typename detail::HolderOf<T>::Class;
};

/// The object as Apple's C API takes it. The count does not change.
template <Receiver T>
objc_object* toId(T&& object) noexcept(noexcept(detail::HolderOf<T>::id(object))) {
    return detail::HolderOf<T>::id(object);
}

}  // namespace miniobjc
