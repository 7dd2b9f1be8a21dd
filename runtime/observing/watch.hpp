// A registration for "owner.name" on a dog needs two watches: on the dog's "owner", and on that
// person's "name". Each is kept by the object that it is on, in an ObservedObject.
#pragma once

#include <boost/intrusive/set_hook.hpp>

#include <miniobjc/ref.hpp>

#include "coding/key.hpp"

namespace miniobjc::runtime {

class Registration;
class ObservedObject;

/// What a key means to a registration. A key can be both, or neither: then it is one that an
/// observed key depends on.
struct Role {
    bool isLink = false;  // Its value is watched too, so when it changes the watches must move.
    bool isLeaf = false;  // It is the last key of the registered path.

    bool operator==(const Role&) const = default;
};

/// Puts its owner in a sorted tree, with no memory of the tree's own.
template <class Tag>
using TreeHook =
    boost::intrusive::set_base_hook<boost::intrusive::tag<Tag>,
                                    boost::intrusive::optimize_size<true>,
                                    boost::intrusive::link_mode<boost::intrusive::normal_link>>;

struct Watch : TreeHook<struct ByKey> {
    Watch(Registration& registration, Key key, Role role)
        : registration(registration), key(std::move(key)), role(role) {}
    Watch(const Watch&) = delete;
    ~Watch();

    Registration& registration;
    const Key key;
    /// What it was put on, whatever has become of the path since. Unless `isOn`, that may have
    /// died, and its address only picks the lock.
    ObservedObject* owner = nullptr;
    // Locking: the owner's.
    Role role;
    bool isOn = false;
};

/// An observer in Apple's style, which is sent observeValueForKeyPath:ofObject:change:context:.
class ObjectObserver : public TreeHook<struct ByPath>, public TreeHook<struct ByContext> {
public:
    ObjectObserver(Registration& registration, id observer, id keyPath, void* context);
    ObjectObserver(const ObjectObserver&) = delete;
    ~ObjectObserver();

    /// Nil from the observer's last release on.
    Ref<Object> lock() const;
    /// False until its dealloc is over, since that may still remove it.
    bool hasDied() const noexcept { return wasAlive_ && std::atomic_ref<id>(weak_).load() == nil; }

    Registration& registration;
    const std::uintptr_t address;  // Disguised.
    void* const context;
    /// The very string that was registered, unless that could change. Programs compare it with ==.
    const Ref<Object> keyPath;

private:
    mutable id weak_ = nil;
    bool wasAlive_;
};

}  // namespace miniobjc::runtime
