// Associated objects, typed: storage for a value on any object, from outside its class.
#pragma once

#include <atomic>
#include <optional>
#include <type_traits>
#include <utility>

#include <miniobjc/make.hpp>
#include <miniobjc/weak.hpp>

namespace miniobjc {

namespace detail {

/// The object in which a value that is no object is associated. It never changes, so a reader needs
/// no lock while it copies the value.
struct AssociatedValue : Object {
    AssociatedValue() = default;
    AssociatedValue(const AssociatedValue&) = delete;
    AssociatedValue& operator=(const AssociatedValue&) = delete;
    ~AssociatedValue() {
        if (value != nullptr) {
            destroy(value);
        }
    }

    const TypeRecord* type = nullptr;
    const void* value = nullptr;
    void (*destroy)(const void* value) = nullptr;
};

class MINIOBJC_EXPORT UntypedKey {
public:
    /// The key for Apple's C API. It is not this object's address, which a later key might share.
    const void* key() const noexcept;

    template <Receiver Host>
    void remove(Host&& host) const {
        store(toId(host), nullptr);
    }

protected:
    void store(objc_object* host, objc_object* value) const;
    Ref<Object> load(objc_object* host) const;

private:
    mutable std::atomic<const void*> key_{nullptr};
};

}  // namespace detail

/// Each key is distinct from all others. A value is destroyed when it is replaced or removed, or
/// else with its host: after the host's members, and before its weak references are zeroed.
/// Threads: any; a `get` sees one whole value.
template <class T>
class AssociationKey : public detail::UntypedKey {
public:
    template <Receiver Host>
    void set(Host&& host, T value) const {
        const Ref<detail::AssociatedValue> box = make<detail::AssociatedValue>();
        box->type = &detail::recordOf(detail::typeName<T>);
        box->destroy = [](const void* stored) { delete static_cast<const T*>(stored); };
        box->value = new T(std::move(value));
        store(toId(host), toId(box));
    }

    template <Receiver Host>
    std::optional<T> get(Host&& host) const {
        std::optional<T> copy;
        read(host, [&](const T& value) { copy.emplace(value); });
        return copy;
    }

    /// Calls `reader` with the value, if there is one. This serves a T that cannot be copied.
    template <Receiver Host, class Reader>
    bool read(Host&& host, Reader&& reader) const {
        const auto box = cast<detail::AssociatedValue>(load(toId(host)));
        const bool isThere = box && box->type == &detail::recordOf(detail::typeName<T>);
        if (isThere) {
            reader(*static_cast<const T*>(box->value));
        }
        return isThere;
    }
};

/// The host owns the object, which is stored as it is, under OBJC_ASSOCIATION_RETAIN.
template <class T>
class AssociationKey<Ref<T>> : public detail::UntypedKey {
public:
    template <Receiver Host>
    void set(Host&& host, const Ref<T>& value) const {
        store(toId(host), toId(value));
    }

    /// Empty if there is none.
    template <Receiver Host>
    Ref<T> get(Host&& host) const {
        return cast<T>(load(toId(host)));
    }
};

/// What OBJC_ASSOCIATION_ASSIGN is not: a reference that becomes empty when its object dies.
template <class T>
class AssociationKey<Weak<T>> {
public:
    template <Receiver Host>
    void set(Host&& host, Weak<T> value) const {
        boxed_.set(host, {std::move(value)});
    }

    template <Receiver Host>
    Ref<T> get(Host&& host) const {
        Ref<T> object;
        boxed_.read(host, [&](const Boxed& boxed) { object = boxed.weak.lock(); });
        return object;
    }

    template <Receiver Host>
    void remove(Host&& host) const {
        boxed_.remove(host);
    }

private:
    struct Boxed {
        Weak<T> weak;
    };

    AssociationKey<Boxed> boxed_;
};

}  // namespace miniobjc
