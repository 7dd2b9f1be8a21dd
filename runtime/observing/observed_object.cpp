#include "observing/observed_object.hpp"

#include <mutex>

#include <objc/objc-internal.h>
#include <miniobjc/class_builder.hpp>
#include <miniobjc/make.hpp>
#include <miniobjc/scopes.hpp>

#include "core/cxx/builtin_class.hpp"
#include "core/hooks.hpp"
#include "core/lifetime/associations.hpp"
#include "core/lifetime/change_class.hpp"
#include "observing/observed_class.hpp"
#include "observing/registration.hpp"
#include "startup.hpp"

namespace miniobjc::runtime {
namespace {

/// As a system association it survives objc_removeAssociatedObjects, and outlasts the ordinary
/// associated objects, whose deallocs may still remove their registrations.
struct ObservationInfo : Object {
    explicit ObservationInfo(id object) : observed(std::make_shared<ObservedObject>(object)) {}
    ObservationInfo(const ObservationInfo&) = delete;
    ~ObservationInfo() { observed->cancelAll(); }

    std::shared_ptr<ObservedObject> observed;
};

constexpr char infoKey = 0;

}  // namespace

void installObservationInfo() {
    markBuiltin(defineClass<ObservationInfo>("NSKeyValueObservationInfo"));
    hooks.classToExtend = originalClass;
    hooks.moveToOwnClass = ObservedObject::moveBeneath;
}

Watch::~Watch() {
    if (owner != nullptr) {
        owner->remove(*this);
    }
}

ObservedObject* ObservedObject::find(id object) {
    // Once set, it stays for as long as the object does, so it needs no retain.
    const auto* info =
        reinterpret_cast<ObservationInfo*>(objc_getAssociatedObject(object, &infoKey));
    return info != nullptr ? info->observed.get() : nullptr;
}

std::shared_ptr<ObservedObject> ObservedObject::findOrMake(id object) {
    if (ObservedObject* observed = find(object)) {
        return observed->shared_from_this();
    }
    addSystemAssociation(object, &infoKey, toId(make<ObservationInfo>(object)));
    return find(object)->shared_from_this();
}

std::shared_ptr<Audience> ObservedObject::WatchesOfKey::dismissAudience() noexcept {
    if (audience != nullptr) {
        audience->isCurrent = false;
    }
    return std::move(audience);
}

void ObservedObject::add(id object, Watch& watch) {
    while (true) {
        Class present = realClass(object);
        const bool moves = detail::isInMemory(object) && traitsOf(present, watch.key).isAutomatic;
        Class wanted = moves ? classThatNotifies(present, watch.key) : present;

        // The isa changes under the lock, or it could cross with another thread's last removal.
        std::shared_ptr<Audience> stale;  // It may own a closure, so it goes after the lock.
        const std::lock_guard guard(lock_);
        WatchesOfKey& sameKey = watches_[watch.key.address()];  // It can fail, so it comes first.
        if (wanted == present ? realClass(object) == present
                              : changeClassIfStill(object, present, wanted)) {
            sameKey.list.push_back(watch);
            stale = sameKey.dismissAudience();
            watch.owner = shared_from_this();
            links_ += watch.role.isLink ? 1 : 0;
            return;
        }
        if (sameKey.list.empty()) {
            watches_.take(watch.key.address());
        }
    }
}

void ObservedObject::remove(Watch& watch) noexcept {
    const Ref<Object> object = object_.lock();
    std::shared_ptr<Audience> stale;
    const std::lock_guard guard(lock_);
    WatchesOfKey& sameKey = *watches_.find(watch.key.address());
    sameKey.list.erase(sameKey.list.iterator_to(watch));
    stale = sameKey.dismissAudience();
    links_ -= watch.role.isLink ? 1 : 0;
    if (sameKey.list.empty()) {
        watches_.take(watch.key.address());
    }
    // If someone has put a class of their own on top of ours, both stay.
    Class present = realClass(toId(object));
    if (watches_.empty() && present != Nil && isNotifying(present)) {
        changeClassIfStill(toId(object), present, present->superclass);
    }
}

std::shared_ptr<Audience> ObservedObject::audienceOf(Key key) {
    const std::lock_guard guard(lock_);
    WatchesOfKey* sameKey = watches_.find(key.address());
    if (sameKey == nullptr || sameKey->audience != nullptr) [[likely]] {
        return sameKey != nullptr ? sameKey->audience : nullptr;
    }
    std::vector<Watcher> watchers;
    for (const Watch& watch : sameKey->list) {
        watchers.push_back({watch.registration.shared_from_this(), watch.role});
    }
    // A watch that has moved is out of order, and while it moves it is there twice.
    std::sort(watchers.begin(), watchers.end(), [](const Watcher& first, const Watcher& second) {
        return first.registration->serial < second.registration->serial;
    });
    const auto isSame = [](const Watcher& first, const Watcher& second) {
        return first.registration == second.registration;
    };
    watchers.erase(std::unique(watchers.begin(), watchers.end(), isSame), watchers.end());
    return sameKey->audience = std::make_shared<Audience>(*this, std::move(watchers));
}

void ObservedObject::addRegistration(const std::shared_ptr<Registration>& registration) {
    const std::lock_guard guard(lock_);
    registrations_[registration->observerKey()].push_back(registration);
}

void ObservedObject::removeRegistration(const Registration& registration) noexcept {
    const std::lock_guard guard(lock_);
    if (auto* ofObserver = registrations_.find(registration.observerKey())) {
        std::erase_if(*ofObserver, [&](const auto& each) { return each.get() == &registration; });
        if (ofObserver->empty()) {
            registrations_.take(registration.observerKey());
        }
    }
}

std::vector<std::shared_ptr<Registration>> ObservedObject::registrationsUnder(
    std::uintptr_t observerKey) {
    const std::lock_guard guard(lock_);
    const auto* ofObserver = registrations_.find(observerKey);
    return ofObserver != nullptr ? *ofObserver : std::vector<std::shared_ptr<Registration>>();
}

void ObservedObject::cancelAll() noexcept {
    isDead_ = true;
    decltype(registrations_) leftOver;
    {
        const std::lock_guard guard(lock_);
        registrations_.moveAllTo(leftOver);
        for (auto& entry : watches_) {  // Some are there for registrations on other objects.
            if (entry.value.audience != nullptr) {
                entry.value.audience->isCurrent = false;
            }
        }
    }
    for (const auto& entry : leftOver) {
        for (const auto& registration : entry.value) {
            registration->cancel();
        }
    }
}

bool ObservedObject::moveBeneath(id object, Class expected, Class cls) {
    if (!isNotifying(expected)) {
        return changeClassIfStill(object, expected, cls);
    }
    Class notifying = notifyingClassLike(expected, cls);
    const std::shared_ptr<ObservedObject> observed = findOrMake(object);
    {
        const std::lock_guard guard(observed->lock_);
        if (!changeClassIfStill(object, expected, notifying)) {
            return false;
        }
    }
    notifyingClassLike(expected, cls);  // In case another key was being added meanwhile.
    return true;
}

}  // namespace miniobjc::runtime
