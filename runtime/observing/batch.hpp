// The registrations that one change concerns, from its will phase to its did phase.
#pragma once

#include <span>

#include "observing/notification.hpp"

namespace miniobjc::runtime {

/// A registration that is added after the will phase hears nothing of the change.
class Batch {
public:
    /// Reads the old values and makes the Prior calls, oldest registration first.
    Batch(ObservedObject& observed, std::shared_ptr<Audience> audience, id object, Key key,
          const Edit& edit);
    /// Takes over from a LoneClosure, which has read the old value already.
    Batch(ObservedObject& observed, std::shared_ptr<Audience> audience, Key key,
          const void* oldValue);
    Batch(const Batch&) = delete;
    ~Batch();

    /// Reads the new values and makes the calls, newest registration first.
    void deliver(id object);

    bool isFor(const ObservedObject* observed, Key key) const noexcept {
        return &observed_ == observed && key_ == key;
    }
    bool isOrphaned() const noexcept { return observed_.isDead(); }

private:
    ObservedObject& observed_;
    Key key_;
    std::shared_ptr<Audience> audience_;
    std::span<Notification> notifications_;  // Oldest registration first.
    Notification only_;                      // One is the usual number, and needs no memory.
    std::unique_ptr<Notification[]> several_;
};

}  // namespace miniobjc::runtime
