#include "lifetime/associations.hpp"

#include <boost/intrusive/list.hpp>

#include <objc/objc-arc.h>
#include <objc/objc-internal.h>
#include <miniobjc/detail/counting.hpp>

#include "base/cleanup.hpp"
#include "base/errors.hpp"
#include "base/per_thread.hpp"
#include "base/startup.hpp"
#include "base/striped_map.hpp"
#include "base/trace.hpp"
#include "classes/objc_class.hpp"
#include "classes/selector.hpp"
#include "dispatch/lookup.hpp"
#include "lifetime/isa_change.hpp"

namespace miniobjc::runtime {
namespace {

// The parts of a policy.
constexpr objc_AssociationPolicy setterMask = 0xff;
constexpr objc_AssociationPolicy setterAssigns = 0;
constexpr objc_AssociationPolicy setterRetains = 1;
constexpr objc_AssociationPolicy setterCopies = 3;
constexpr objc_AssociationPolicy getterRetains = 1 << 8;
constexpr objc_AssociationPolicy getterAutoreleases = 1 << 9;

struct ObjcAssociation {
    objc_AssociationPolicy policy = 0;
    id value = nil;

    /// Locking: none may be held, since this sends `retain` or `copy`.
    void acquireValue() {
        if ((policy & setterMask) == setterRetains) {
            value = detail::isInMemory(value) && detail::tryRetainInline(value)
                        ? value
                        : objc_retain(value);
        } else if ((policy & setterMask) == setterCopies) {
            value = sendMessage<id>(value, "copy"_sel);
        }
    }

    /// Locking: none may be held, since this may run a dealloc that uses associations.
    void releaseValue() const {
        if ((policy & setterMask) != setterAssigns) {
            detail::release(value);
        }
    }

    bool isSystem() const noexcept { return (policy & _OBJC_ASSOCIATION_SYSTEM_OBJECT) != 0; }
};

struct AssociationNode : HashEntry<const void*, ObjcAssociation>,
                         boost::intrusive::list_base_hook<> {
    using HashEntry::HashEntry;
};
using AssociationList = boost::intrusive::list<AssociationNode>;

/// One object's associations. It keeps their order so that teardown is the same on every run.
class ObjectAssociationMap {
public:
    ObjcAssociation* find(const void* key) noexcept {
        auto* entry = byKey_.find(key);
        return entry != nullptr ? &entry->value : nullptr;
    }

    ObjcAssociation& add(std::unique_ptr<AssociationNode> node) noexcept {
        byKey_.link(*node);
        oldestFirst_.push_back(*node.release());
        return oldestFirst_.back().value;
    }

    /// Returns what was there, if anything.
    ObjcAssociation remove(const void* key) noexcept {
        const std::unique_ptr<AssociationNode> node(
            static_cast<AssociationNode*>(byKey_.find(key)));
        if (node == nullptr) {
            return {};
        }
        unlink(*node);
        return node->value;
    }

    void detach(bool system, AssociationList& detached) noexcept {
        for (auto next = oldestFirst_.begin(); next != oldestFirst_.end();) {
            if (AssociationNode& node = *next++; node.value.isSystem() == system) {
                unlink(node);
                detached.push_back(node);
            }
        }
    }

    void listOwned(StrongReferences& found) const {
        for (const AssociationNode& node : oldestFirst_) {
            if ((node.value.policy & setterMask) != setterAssigns) {
                found.push_back({".(association)", node.value.value});
            }
        }
    }

    bool empty() const noexcept { return oldestFirst_.empty(); }
    const AssociationList& oldestFirst() const noexcept { return oldestFirst_; }

private:
    void unlink(AssociationNode& node) noexcept {
        byKey_.unlink(node);
        oldestFirst_.erase(oldestFirst_.iterator_to(node));
    }

    HashIndex<const void*, ObjcAssociation> byKey_;
    AssociationList oldestFirst_;
};

/// Keyed by the object's disguised address.
using AssociationsHashMap = HashMap<std::uintptr_t, ObjectAssociationMap>;

/// Each thread keeps an empty map for its next object. Short-lived objects then save an allocation.
using SpareMap = std::unique_ptr<AssociationsHashMap::Entry>;

struct Stripe : Guarded<AssociationsHashMap> {
    Stripe() : Guarded(LockRank::Associations) {}

    /// How often an object has gone from no associations to some. Written under the lock.
    std::atomic<std::size_t> firstAssociations{0};
};

[[gnu::always_inline]] inline StripedMap<Stripe>& stripes() noexcept {
    static Undying<StripedMap<Stripe>> stripes;
    return *stripes;
}

/// The way to one object's associations. It holds the lock of their stripe for as long as it lives.
class AssociationsManager {
public:
    explicit AssociationsManager(id object) noexcept
        : object_(object),
          stripe_(stripes()[object]),
          table_(stripe_),
          map_(table_->find(disguise(object))) {}
    AssociationsManager(const AssociationsManager&) = delete;

    ~AssociationsManager() {
        if (map_ != nullptr && map_->empty()) [[unlikely]] {
            removeMap();
        }
    }

    bool hasAny() const noexcept { return map_ != nullptr && !map_->empty(); }

    void listOwned(StrongReferences& found) const {
        if (map_ != nullptr) {
            map_->listOwned(found);
        }
    }

    ObjcAssociation get(const void* key) noexcept {
        const ObjcAssociation* found = map_ != nullptr ? map_->find(key) : nullptr;
        return found != nullptr ? *found : ObjcAssociation{};
    }

    /// Returns the former association, for the caller to release after unlocking.
    ObjcAssociation exchange(const void* key, ObjcAssociation association) {
        if (association.value == nil) {
            const ObjcAssociation former = map_ != nullptr ? map_->remove(key) : ObjcAssociation{};
            traceRemoval(key, former);
            return former;
        }
        if (map_ == nullptr) {
            addMap();
        }
        ObjcAssociation* stored = map_->find(key);
        if (stored == nullptr) {
            stored = &map_->add(std::make_unique<AssociationNode>(key));
        }
        trace({.kind = Trace::AssociationSet,
               .object = object_,
               .other = association.value,
               .address = key,
               .number = association.policy});
        return std::exchange(*stored, association);
    }

    /// Takes out the ordinary associations. If there are none, teardown goes on to the system's.
    AssociationList detach(bool isTeardown) noexcept {
        AssociationList detached;
        if (map_ != nullptr) {
            map_->detach(false, detached);
        }
        if (map_ != nullptr && isTeardown && detached.empty()) {
            map_->detach(true, detached);
        }
        for (const AssociationNode& node : detached) {
            traceRemoval(node.key, node.value);
        }
        return detached;
    }

private:
    void addMap() {
        auto& spare = perThread<SpareMap>();
        auto entry =
            spare != nullptr ? std::move(spare) : std::make_unique<AssociationsHashMap::Entry>();
        entry->key = disguise(object_);
        map_ = &table_->insert(std::move(entry));
        // Pairs with the loads in _object_remove_associations.
        stripe_.firstAssociations.store(stripe_.firstAssociations + 1, std::memory_order_release);
    }

    [[gnu::noinline]] void removeMap() noexcept {
        SpareMap emptied = table_->take(disguise(object_));
        if (SpareMap* spare = perThreadInstance<SpareMap>) {
            *spare = std::move(emptied);
        }
    }

    void traceRemoval(const void* key, const ObjcAssociation& former) const noexcept {
        if (former.value != nil) {
            trace({.kind = Trace::AssociationRemoved,
                   .object = object_,
                   .other = former.value,
                   .address = key,
                   .number = former.policy});
        }
    }

    id object_;
    Stripe& stripe_;
    Stripe::Access table_;
    ObjectAssociationMap* map_;
};

void markAssociated(id object) noexcept {
    for (isa_t seen = object->isa.load(); seen.nonpointer && !seen.has_assoc;) {
        isa_t next = seen;
        next.has_assoc = 1;
        if (replaceIsa(object, seen, next, Trace::MarkedAssociated)) {
            return;
        }
    }
}

/// Other mixtures of the bits would have the getter leak or over-release the value.
bool isKnownPolicy(objc_AssociationPolicy policy) noexcept {
    switch (policy & ~objc_AssociationPolicy{_OBJC_ASSOCIATION_SYSTEM_OBJECT}) {
        case OBJC_ASSOCIATION_ASSIGN:
        case OBJC_ASSOCIATION_RETAIN_NONATOMIC:
        case OBJC_ASSOCIATION_COPY_NONATOMIC:
        case OBJC_ASSOCIATION_RETAIN:
        case OBJC_ASSOCIATION_COPY:
            return true;
        default:
            return false;
    }
}

void checkSet(id object, objc_AssociationPolicy policy) {
    if (object == nil) {
        refuse(ErrorKind::InvalidArgument, "objc_setAssociatedObject: the object is nil");
    }
    if (!isKnownPolicy(policy)) {
        refuse(ErrorKind::InvalidArgument,
               "objc_setAssociatedObject: {} is not an OBJC_ASSOCIATION_ policy", policy);
    }
    if (Class cls = realClass(object); cls != Nil && cls->hasAny(ClassFlag::ForbidsAssociations)) {
        fatal(
            "objc_setAssociatedObject called on instance ({}) of class {} which does not allow "
            "associated objects",
            static_cast<void*>(object), cls->name());
    }
}

enum class IfPresent { Replace, Keep };

void _object_set_associative_reference(id object, const void* key, ObjcAssociation association,
                                       IfPresent ifPresent = IfPresent::Replace) {
    assertNoLocksHeld();
    if (association.value != nil) {
        checkSet(object, association.policy);
        association.acquireValue();
    }
    const ObjcAssociation former = withRollback(
        [&] {
            AssociationsManager manager(object);
            const bool keeps = ifPresent == IfPresent::Keep && manager.get(key).value != nil;
            return keeps ? association : manager.exchange(key, association);
        },
        [&] { association.releaseValue(); });
    if (association.value != nil && !isTaggedPointer(object)) {
        markAssociated(object);
    }
    former.releaseValue();
}

/// The retain comes under the lock: after it, another thread's set may release the value.
ObjcAssociation _object_get_associative_reference(id object, const void* key, bool alwaysRetains) {
    AssociationsManager manager(object);
    const ObjcAssociation association = manager.get(key);
    if (alwaysRetains || (association.policy & getterRetains) != 0) {
        const UserCodeUnderLock exception;
        objc_retain(association.value);
    }
    return association;
}

void releaseAll(AssociationList& detached) {
    assertNoLocksHeld();
    repeatDespiteExceptions([&] {
        if (detached.empty()) {
            return false;
        }
        const ObjcAssociation association = detached.front().value;
        detached.pop_front_and_dispose(std::default_delete<AssociationNode>());
        association.releaseValue();
        return true;
    });
}

}  // namespace

id copyAssociatedObject(id object, const void* key) {
    return _object_get_associative_reference(object, key, true).value;
}

void addAssociationIfAbsent(id object, const void* key, id value, objc_AssociationPolicy policy) {
    _object_set_associative_reference(object, key, {policy, value}, IfPresent::Keep);
}

std::vector<AssociationEntry> findAssociations(
    const std::function<bool(const AssociationEntry&)>& isWanted) {
    std::vector<AssociationEntry> found;
    stripes().forEach([&](Stripe& stripe) {
        const auto table = stripe.lock();
        for (const auto& ofObject : *table) {
            for (const AssociationNode& node : ofObject.value.oldestFirst()) {
                const AssociationEntry entry{reinterpret_cast<id>(~ofObject.key), node.key,
                                             node.value.value,
                                             (node.value.policy & setterMask) != setterAssigns};
                if (isWanted(entry)) {
                    found.push_back(entry);
                }
            }
        }
    });
    return found;
}

bool hasAssociations(id object) noexcept {
    return AssociationsManager(object).hasAny();
}

void listAssociatedReferences(id object, StrongReferences& found) {
    AssociationsManager(object).listOwned(found);
}

void _object_remove_associations(id object) {
    const TraceScope scope({.kind = Trace::RemoveAssociations, .object = object});
    const std::atomic<std::size_t>& firstAssociations = stripes()[object].firstAssociations;
    repeatDespiteExceptions([&] {
        const std::size_t before = firstAssociations;
        bool hasMore = false;
        AssociationList detached = [&] {
            AssociationsManager manager(object);
            AssociationList list = manager.detach(true);
            hasMore = manager.hasAny();
            return list;
        }();
        const bool hadAny = !detached.empty();
        releaseAll(detached);
        // A dying value may have added another. If nobody in the stripe has, we need not look.
        return hasMore || (hadAny && firstAssociations != before);
    });
}

}  // namespace miniobjc::runtime

using namespace miniobjc::runtime;

void objc_setAssociatedObject(id object, const void* key, id value, objc_AssociationPolicy policy) {
    reportingErrors([&] { _object_set_associative_reference(object, key, {policy, value}); });
}

id objc_getAssociatedObject(id object, const void* key) {
    const ObjcAssociation found = _object_get_associative_reference(object, key, false);
    return (found.policy & getterAutoreleases) != 0 ? objc_autorelease(found.value) : found.value;
}

void objc_removeAssociatedObjects(id object) {
    AssociationList detached = AssociationsManager(object).detach(false);
    releaseAll(detached);
}
