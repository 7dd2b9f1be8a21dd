// Who is watching which keys of one object.
//
// A registration for "owner.name" on a dog needs two watches: on the dog's "owner" and on that
// person's "name". Each object keeps the watches on its own keys, and the registrations made on it.
#pragma once

#include <boost/intrusive/list.hpp>

#include <memory>
#include <vector>

#include <miniobjc/weak.hpp>

#include "core/base/hash_map.hpp"
#include "core/base/lock.hpp"
#include "observing/key.hpp"

namespace miniobjc::runtime {

class Registration;
class ObservedObject;

/// What a key means to a registration. A key can be both, or neither: then it is one that an
/// observed key depends on.
struct Role {
    bool isLink = false;  // Its value is watched too, so when it changes the watches must move.
    bool isLeaf = false;  // It is the last key of the registered path.
};

struct Watch : boost::intrusive::list_base_hook<> {
    Watch(Registration& registration, Key key, Role role)
        : registration(registration), key(key), role(role) {}
    Watch(const Watch&) = delete;
    ~Watch();

    Registration& registration;
    Key key;
    Role role;
    /// The object that it really is on, whatever has become of the path since.
    std::shared_ptr<ObservedObject> owner;
};

/// A registration that a change concerns.
struct Watcher {
    std::shared_ptr<Registration> registration;
    Role role;
};

/// Who is to hear of a change to one key. The list never changes, so a change can go through it
/// unlocked while observers come and go, and the next change can use it again without copying it.
struct Audience {
    Audience(ObservedObject& observed, std::vector<Watcher> watchers)
        : observed(observed), watchers(std::move(watchers)) {}

    ObservedObject& observed;
    const std::vector<Watcher> watchers;  // Oldest registration first, and each once.
    std::atomic<bool> isCurrent{true};    // Until a watch comes or goes, or the object dies.
};

/// Lives on its object as a system association, and may outlive it in a Watch.
class ObservedObject : public std::enable_shared_from_this<ObservedObject> {
public:
    explicit ObservedObject(id object) : object_(cast<Object>(object)) {}

    /// Null if the object has never been observed. Valid for as long as the object is.
    static ObservedObject* find(id object);
    static std::shared_ptr<ObservedObject> findOrMake(id object);

    /// Moves the object to its notifying class, if the key is automatic.
    void add(id object, Watch& watch);
    /// Moves it back when the last watch goes.
    void remove(Watch& watch) noexcept;

    /// Null if nobody watches the key.
    std::shared_ptr<Audience> audienceOf(Key key);
    bool hasLinks() const noexcept { return links_ != 0; }
    bool isDead() const noexcept { return isDead_; }

    void addRegistration(const std::shared_ptr<Registration>& registration);
    /// The caller must have a reference of its own, so that it is not destroyed under our lock.
    void removeRegistration(const Registration& registration) noexcept;
    /// Oldest first.
    std::vector<std::shared_ptr<Registration>> registrationsUnder(std::uintptr_t observerKey);

    /// The object's teardown calls this.
    void cancelAll() noexcept;

    /// Like changeClassIfStill, but if the object is observed, `cls` goes beneath a notifying class
    /// of its own. Or else a setter of the object's own would not notify.
    static bool moveBeneath(id object, Class expected, Class cls);

private:
    struct WatchesOfKey {
        boost::intrusive::list<Watch> list;
        std::shared_ptr<Audience> audience;  // Made from the list when it is next needed.

        std::shared_ptr<Audience> dismissAudience() noexcept;
    };

    Weak<Object> object_;
    std::atomic<std::size_t> links_{0};
    std::atomic<bool> isDead_{false};

    Lock& lock_ = borrowedLock<LockRank::Observation>(this);
    HashMap<const void*, WatchesOfKey> watches_;
    /// By Registration::observerKey.
    HashMap<std::uintptr_t, std::vector<std::shared_ptr<Registration>>> registrations_;
};

}  // namespace miniobjc::runtime
