// Ref<T>: an owning pointer to an object. The count is in the object, so a Ref is one word, and one
// can be made from a plain pointer at any time.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string_view>  // For std::hash, at a fraction of the cost of <functional>.
#include <utility>

#include <miniobjc/detail/counting.hpp>
#include <miniobjc/object.hpp>

namespace miniobjc {

namespace detail {
[[noreturn]] MINIOBJC_EXPORT void reportEmptyRef(TypeName& type);

inline void letGo(objc_object* object) noexcept {
    release(object);
}
}  // namespace detail

/// Threads: like std::shared_ptr. Many Refs to one object are safe; one Ref is not atomic.
template <class T>
class Ref {
public:
    constexpr Ref() noexcept = default;
    constexpr Ref(std::nullptr_t) noexcept {}
    Ref(T* object) : object_(object) { detail::retain(id()); }
    Ref(const Ref& other) : Ref(other.object_) {}
    Ref(Ref&& other) noexcept : object_(other.detach()) {}

    template <class Derived>
    requires std::is_convertible_v<Derived*, T*> Ref(Ref<Derived> other)
    noexcept : object_(other.detach()) {}

    [[gnu::always_inline]] ~Ref() {
        if (object_ != nullptr) {  // Often known, so that an empty one costs nothing.
            detail::letGo(id());
        }
    }

    /// The old object is released last, so its dealloc already sees the new value.
    Ref& operator=(Ref other) noexcept {
        std::swap(object_, other.object_);
        return *this;
    }

    void reset() noexcept { *this = nullptr; }

    /// Takes over a reference that the caller owns, such as the result of class_createInstance.
    static Ref adopt(T* object) noexcept {
        Ref ref;
        ref.object_ = object;
        return ref;
    }

    /// Gives the reference to the caller, who must release it.
    [[nodiscard]] T* detach() noexcept { return std::exchange(object_, nullptr); }

    T* get() const noexcept { return object_; }
    /// It is an error if the Ref is empty.
    T* operator->() const {
        if (object_ == nullptr) [[unlikely]] {
            detail::reportEmptyRef(detail::typeName<std::remove_const_t<T>>);
        }
        return object_;
    }
    T& operator*() const { return *operator->(); }
    explicit operator bool() const noexcept { return object_ != nullptr; }

    /// By identity, against any other way of holding an object.
    template <Receiver Other>
    bool operator==(const Other& other) const noexcept(noexcept(toId(other))) {
        return id() == toId(other);
    }
    template <class Other>
    std::strong_ordering operator<=>(const Ref<Other>& other) const noexcept {
        return reinterpret_cast<std::uintptr_t>(object_) <=>
               reinterpret_cast<std::uintptr_t>(other.get());
    }

private:
    friend detail::Holds<Ref>;

    // Not toId: T may still be incomplete, as in `struct Node : Object { Ref<Node> next; }`.
    objc_object* id() const noexcept {
        return static_cast<objc_object*>(const_cast<void*>(static_cast<const void*>(object_)));
    }

    T* object_ = nullptr;
};

namespace detail {

template <class T>
struct Holds<Ref<T>> {
    using Class = T;
    static constexpr bool owns = true;
    static objc_object* id(const Ref<T>& ref) noexcept { return ref.id(); }
    static Ref<T> from(objc_object* object) { return reinterpret_cast<T*>(object); }
};

inline Ref<Object> adoptId(objc_object* object) noexcept {
    return Ref<Object>::adopt(reinterpret_cast<Object*>(object));
}

/// Goes by the real class, whatever `-class` or `-isKindOfClass:` may say.
MINIOBJC_EXPORT bool isInstanceOf(objc_object* object, const TypeRecord& type) noexcept;

}  // namespace detail

/// Whether `object` really is a T. False for nil.
template <class T, Receiver From>
bool isKindOf(From&& object) {
    if constexpr (std::is_same_v<const T, const Object>) {
        return toId(object) != nullptr;
    } else {
        return detail::isInstanceOf(toId(object),
                                    detail::recordOf(detail::typeName<std::remove_const_t<T>>));
    }
}

/// The checked downcast: empty unless `object` really is a T.
template <class T, Receiver From>
Ref<T> cast(From&& object) {
    return isKindOf<T>(object) ? reinterpret_cast<T*>(toId(object)) : nullptr;
}

}  // namespace miniobjc

template <class T>
struct std::hash<miniobjc::Ref<T>> {
    std::size_t operator()(const miniobjc::Ref<T>& ref) const noexcept {
        return std::hash<T*>()(ref.get());
    }
};
