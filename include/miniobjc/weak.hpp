// Weak<T>: a reference that keeps nothing alive, and is empty from the object's last release on.
#pragma once

#include <miniobjc/ref.hpp>

namespace miniobjc {

/// Making one to an object that is already being destroyed gives an empty one.
/// Threads: `lock`, copying and assigning a Ref or pointer may race with each other and with the
/// last release. Moving and destroying may race only with the last release.
template <class T>
class Weak {
public:
    constexpr Weak() noexcept = default;
    constexpr Weak(std::nullptr_t) noexcept {}
    Weak(T* object) { detail::c::initWeak(&variable_, idOf(object)); }

    template <class Derived>
    requires std::is_convertible_v<Derived*, T*> Weak(const Ref<Derived>& ref) : Weak(ref.get()) {}

    template <class Derived>
    requires std::is_convertible_v<Derived*, T*> Weak(const Weak<Derived>& other)
        : Weak(other.lock()) {}

    Weak(const Weak& other) : Weak(other.lock()) {}
    Weak(Weak&& other) noexcept { detail::c::moveWeak(&variable_, &other.variable_); }
    ~Weak() { detail::c::destroyWeak(&variable_); }

    Weak& operator=(const Weak& other) {  // NOLINT(*-self-assignment): that is only a store.
        detail::c::storeWeak(&variable_, toId(other.lock()));
        return *this;
    }

    void reset() { detail::c::storeWeak(&variable_, nullptr); }

    Ref<T> lock() const {
        return Ref<T>::adopt(reinterpret_cast<T*>(detail::c::loadWeakRetained(&variable_)));
    }

private:
    static objc_object* idOf(const void* object) noexcept {
        return static_cast<objc_object*>(const_cast<void*>(object));
    }

    // The runtime knows this word's address, and zeroes it.
    mutable objc_object* variable_ = nullptr;
};

}  // namespace miniobjc
