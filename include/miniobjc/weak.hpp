// Weak<T>: a reference that keeps nothing alive, and is empty from the object's last release on.
#pragma once

#include <atomic>
#include <compare>
#include <cstdint>

#include <miniobjc/ref.hpp>

namespace miniobjc {

namespace detail {

struct WeakSlot {
    /// The runtime knows this word's address, and zeroes it. It comes first so that a Weak member
    /// can be read as any weak ivar is.
    objc_object* variable = nullptr;
    /// Stands for the object even after its death, and never for another. 0 for none.
    std::atomic<std::uintptr_t> identity{0};

    MINIOBJC_EXPORT void store(objc_object* object, std::uintptr_t identityIfNil = 0);
};

}  // namespace detail

/// Making one to an object that is already being destroyed gives an empty one.
///
/// Two are equal if they were made to the same object. Its death changes neither that, nor their
/// order, nor their hash, so a Weak can be a key in any standard container.
///
/// Threads: `lock`, copying and assigning a Ref or pointer may race with each other and with the
/// last release. Moving and destroying may race only with the last release.
template <class T>
class Weak {
public:
    constexpr Weak() noexcept = default;
    constexpr Weak(std::nullptr_t) noexcept {}
    Weak(T* object) { slot_.store(idOf(object)); }

    template <class Derived>
    requires std::is_convertible_v<Derived*, T*> Weak(const Ref<Derived>& ref) : Weak(ref.get()) {}

    template <class Derived>
    requires std::is_convertible_v<Derived*, T*> Weak(const Weak<Derived>& other) { copy(other); }

    Weak(const Weak& other) { copy(other); }
    Weak(Weak&& other) noexcept {
        detail::c::moveWeak(&slot_.variable, &other.slot_.variable);
        slot_.identity = other.slot_.identity.exchange(0);
    }
    ~Weak() { detail::c::destroyWeak(&slot_.variable); }

    Weak& operator=(const Weak& other) {  // NOLINT(*-self-assignment): that is only a store.
        copy(other);
        return *this;
    }

    void reset() { slot_.store(nullptr); }

    Ref<T> lock() const {
        return Ref<T>::adopt(reinterpret_cast<T*>(detail::c::loadWeakRetained(&slot_.variable)));
    }

    friend bool operator==(const Weak& one, const Weak& other) noexcept {
        return one.identity() == other.identity();
    }
    friend std::strong_ordering operator<=>(const Weak& one, const Weak& other) noexcept {
        return one.identity() <=> other.identity();
    }
    /// It would stay false when the object dies. Test what `lock` gives.
    bool operator==(std::nullptr_t) const = delete;

private:
    template <class>
    friend class Weak;
    friend std::hash<Weak>;

    static objc_object* idOf(const void* object) noexcept {
        return static_cast<objc_object*>(const_cast<void*>(object));
    }

    std::uintptr_t identity() const noexcept { return slot_.identity.load(); }

    template <class Other>
    void copy(const Weak<Other>& other) {
        const Ref<Other> object = other.lock();
        slot_.store(toId(object), other.identity());
    }

    mutable detail::WeakSlot slot_;
};

}  // namespace miniobjc

template <class T>
struct std::hash<miniobjc::Weak<T>> {
    std::size_t operator()(const miniobjc::Weak<T>& weak) const noexcept { return weak.identity(); }
};
