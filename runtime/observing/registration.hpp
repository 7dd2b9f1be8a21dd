// One observer's interest in one key path of one object. It keeps neither of them alive.
#pragma once

#include <atomic>
#include <list>
#include <memory>
#include <string>

#include <miniobjc/observe.hpp>

#include "modules/module_use.hpp"
#include "observing/observed_object.hpp"

namespace miniobjc::runtime {

struct DestroyListener {
    void operator()(detail::Listener* listener) const { listener->destroy(listener); }
};
using OwnedListener = std::unique_ptr<detail::Listener, DestroyListener>;

/// Whom to tell: a closure, or else an object, which is sent observeValueForKeyPath:...
struct Observer {
    OwnedListener listener;
    id object = nil;
    void* context = nullptr;
};

class Registration : public std::enable_shared_from_this<Registration> {
public:
    /// Registers, and then makes the Initial call. If either fails, nothing is left.
    static std::shared_ptr<Registration> add(id object, std::string_view keyPath, Observe options,
                                             Observer observer);

    Registration(id object, std::string_view keyPath, Observe options, Observer observer);

    /// Returns false if it had been cancelled already. The caller must hold a reference.
    bool cancel() noexcept;
    bool isActive() const noexcept { return isActive_; }

    /// Follows the path afresh from `root`, and moves the watches to the objects now on it.
    void rewatch(id root);

    /// The object that it was made on, or nil if that is dying. `changed`, which the caller knows
    /// to be alive, is recognised even then: a dealloc may still set properties.
    Ref<Object> root(id changed) const;
    bool isMadeOn(id object) const noexcept { return disguise(object) == rootAddress_; }

    bool wants(Observe option) const noexcept {
        return (static_cast<unsigned>(options_) & static_cast<unsigned>(option)) != 0;
    }

    /// A quick look, which may miss a death that is under way.
    bool hasLostObserver() const noexcept {
        auto& variable = *reinterpret_cast<id*>(const_cast<Weak<Object>*>(&observer));
        return listener == nullptr && std::atomic_ref<id>(variable).load() == nil;
    }

    /// What removeObserver: finds it by. A closure counts as an observer of its own.
    static std::uintptr_t keyFor(const void* observer, std::string_view keyPath) noexcept {
        return disguise(observer) ^ KeyHash()(keyPath);
    }
    std::uintptr_t observerKey() const noexcept { return observerKey_; }

    const std::uint64_t serial;  // Orders registrations by age.
    const std::string pathText;
    const KeyPath path;
    const String pathString;
    OwnedListener listener;  // Unloading its module takes it away.
    const Weak<Object> observer;
    void* const context;

private:
    Observe options_;
    std::uintptr_t observerKey_;
    std::uintptr_t rootAddress_;  // Disguised.
    Weak<Object> root_;
    std::shared_ptr<ObservedObject> home_;
    std::atomic<bool> isActive_{true};

    struct Watches {
        std::list<Watch> list;
        std::uint64_t latestAttempt = 0;
    };
    GuardedMember<Watches> watches_;
    ModuleUse use_;
};

}  // namespace miniobjc::runtime
