// The registrations that one change concerns, from its will phase to its did phase.
#pragma once

#include <forward_list>
#include <span>

#include "observing/notification.hpp"
#include "values/module_use.hpp"

namespace miniobjc::runtime {

/// Who is to hear of a change to one key of one object.
struct Hearers {
    Key key;
    ObservedObject* observed = nullptr;  // Null if the object has never been observed.
    Audience audience = {};
};

/// A registration that is added after the will phase hears nothing of the change.
class Batch {
public:
    /// Reads the old values and makes the Prior calls, oldest registration first. It borrows
    /// `hearers` and `edit`.
    Batch(const Hearers& hearers, id object, const Edit& edit);
    /// Takes over from a LoneClosure, which has read the old value already.
    Batch(const Hearers& hearers, const void* oldValue);
    Batch(const Batch&) = delete;
    [[gnu::noinline]] ~Batch() = default;

    /// Reads the new values and makes the calls, newest registration first.
    void deliver(id object);

    std::span<const Notification> notifications() const noexcept { return notifications_; }

private:
    const Hearers& hearers_;
    std::span<Notification> notifications_;  // Oldest registration first.
    Notification only_;                      // One is the usual number, and needs no memory.
    std::unique_ptr<Notification[]> several_;
};

/// One that a willChange has opened. It does not hold its object.
struct OpenBatch {
    OpenBatch(Hearers hearers, id object, Edit edit);

    std::forward_list<ModuleUse> uses;  // An old value may need a module's code to be destroyed.
    Hearers hearers;
    Edit edit;
    Batch batch;
};

/// Has each of them follow its path afresh, or only those to which the key is a link.
void moveWatches(const Audience& audience, id object, bool onlyOfLinks);

}  // namespace miniobjc::runtime
