#include "observing/registration.hpp"

#include <map>

#include "core/base/cleanup.hpp"
#include "observing/key_value_coding.hpp"
#include "observing/notification.hpp"
#include "observing/observed_class.hpp"
#include "values/value.hpp"

namespace miniobjc::runtime {
namespace {

/// Only getters that make new objects without end can need so many.
constexpr std::size_t maxWatches = 100'000;

constinit std::atomic<std::uint64_t> lastSerial{0};

/// Works out which keys of which objects a path depends on. It reads, and changes nothing.
class WatchPlan {
public:
    struct Wanted {
        Ref<Object> object;
        Key key;
        Role role;
    };

    /// At registration, a collection on the path is an error. Later it just ends the path: the one
    /// who would get the error is whoever happened to set a link.
    WatchPlan(id root, const KeyPath& path, bool isRegistering) : isRegistering_(isRegistering) {
        follow(retained(root), path, true);
        // Each key is listed once, so keys that depend on each other in a circle come to an end.
        for (std::size_t next = 0; next < wanted_.size();
             ++next) {  // NOLINT(*-loop-convert): it grows.
            const Wanted item = wanted_[next];
            const KeyTraits traits = traitsOf(realClass(toId(item.object)), item.key);
            for (const KeyPath& other : traits.dependsOn) {
                follow(item.object, other, false);
            }
        }
        // A link that is computed changes with whatever it is computed from.
        const bool hasComputedLink =
            std::any_of(wanted_.begin(), wanted_.end(), [](const Wanted& item) {
                return item.role.isLink &&
                       !traitsOf(realClass(toId(item.object)), item.key).dependsOn.empty();
            });
        for (Wanted& item : wanted_) {
            item.role.isLink |= hasComputedLink;
        }
    }

    const std::vector<Wanted>& wanted() const noexcept { return wanted_; }

private:
    void follow(Ref<Object> object, const KeyPath& path, bool isRegisteredPath) {
        for (std::size_t index = 0; index < path.size() && isObservable(object, path[index]);
             ++index) {
            const bool isLast = index + 1 == path.size();
            // A tagged pointer or a box cannot change, and so needs no watch.
            if (!isTaggedPointer(toId(object)) && !isInstance(toId(object), NSValueClass)) {
                Role& role = roleOf(object, path[index]);
                role.isLink |= !isLast;
                role.isLeaf |= isLast && isRegisteredPath;
            }
            object = isLast ? nullptr : valueForKey(toId(object), path[index]);
        }
    }

    bool isObservable(const Ref<Object>& object, Key key) const {
        const bool isCollection = Array::from(object) || Set::from(object);
        if (isCollection && isRegistering_) {
            refuse(ErrorKind::InvalidArgument,
                   "the key '{}' of an {} cannot be observed. Observe the property that holds the "
                   "collection, or each of its elements",
                   nameOf(key), Array::from(object) ? "NSArray" : "NSSet");
        }
        return object && !isCollection;
    }

    Role& roleOf(const Ref<Object>& object, Key key) {
        const auto [position, isNew] =
            positions_.try_emplace({toId(object), key.address()}, wanted_.size());
        if (isNew) {
            if (wanted_.size() == maxWatches) {
                refuse(ErrorKind::Inconsistency, "the key '{}' depends on more than {} others",
                       nameOf(wanted_.front().key), maxWatches);
            }
            wanted_.push_back({object, key, {}});
        }
        return wanted_[position->second].role;
    }

    bool isRegistering_;
    std::vector<Wanted> wanted_;
    std::map<std::pair<id, const void*>, std::size_t> positions_;
};

}  // namespace

Registration::Registration(id object, std::string_view keyPath, Observe options, Observer observer)
    : serial(++lastSerial),
      pathText(keyPath),
      path(parseKeyPath(keyPath)),
      pathString(keyPath),
      listener(std::move(observer.listener)),
      observer(retained(observer.object)),
      context(observer.context),
      options_(options),
      observerKey_(
          keyFor(listener != nullptr ? static_cast<void*>(this) : observer.object, keyPath)),
      rootAddress_(disguise(object)),
      root_(retained(object)),
      home_(ObservedObject::findOrMake(object)) {}

std::shared_ptr<Registration> Registration::add(id object, std::string_view keyPath,
                                                Observe options, Observer observer) {
    auto registration =
        std::make_shared<Registration>(object, keyPath, options, std::move(observer));
    if (registration->listener != nullptr && isInModule(registration->listener->notify)) {
        registration->use_.begin(
            registration->listener->notify, [] { return ""; },
            [weak = registration->weak_from_this()] {
                if (const auto alive = weak.lock()) {
                    alive->cancel();
                    alive->use_.end();
                    alive->listener.reset();  // An Observation may outlive the code.
                }
            });
    }
    withRollback(
        [&] {
            registration->rewatch(object);
            registration->home_->addRegistration(registration);
            if (registration->wants(Observe::Initial)) {
                notifyInitially(*registration, object);
            }
        },
        [&] { registration->cancel(); });
    return registration;
}

bool Registration::cancel() noexcept {
    if (!isActive_.exchange(false)) {
        return false;
    }
    std::list<Watch> former;
    watches_.lock()->list.swap(former);
    home_->removeRegistration(*this);
    return true;
}

void Registration::rewatch(id root) {
    const std::uint64_t attempt = ++watches_.lock()->latestAttempt;
    const WatchPlan plan(root, path, attempt == 1);

    // The new watches go on before the old come off, so an object on both paths keeps its class.
    std::list<Watch> watches;
    for (const WatchPlan::Wanted& wanted : plan.wanted()) {
        ObservedObject::findOrMake(toId(wanted.object))
            ->add(toId(wanted.object), watches.emplace_back(*this, wanted.key, wanted.role));
    }
    // Getters ran with no lock held. If a later attempt has begun meanwhile, it has seen more.
    const auto locked = watches_.lock();
    if (isActive_ && (locked->latestAttempt == attempt || locked->list.empty())) {
        locked->list.swap(watches);
    }
}

Ref<Object> Registration::root(id changed) const {
    return isMadeOn(changed) ? retained(changed) : root_.lock();
}

}  // namespace miniobjc::runtime
