#include "observing/change.hpp"

#include <list>
#include <span>

#include "core/base/cleanup.hpp"
#include "core/base/per_thread.hpp"
#include "core/base/trace.hpp"
#include "core/messaging/lookup.hpp"
#include "observing/observed_class.hpp"
#include "values/value_class.hpp"

namespace miniobjc::runtime {
namespace {

/// The registrations that one change concerns. One that is added later hears nothing of it.
class Batch {
public:
    Batch(ObservedObject& observed, std::shared_ptr<Audience> audience, id object, Key key,
          const Edit& edit)
        : observed_(observed), key_(key), audience_(std::move(audience)) {
        const TraceScope scope({.kind = Trace::WillChange, .object = object, .selector = key});
        const std::size_t count = audience_ != nullptr ? audience_->watchers.size() : 0;
        if (count > 1) {
            several_ = std::make_unique<Notification[]>(count);
        }
        notifications_ = {count > 1 ? several_.get() : &only_, count};
        for (std::size_t index = 0; index < count; ++index) {
            notifications_[index].begin(audience_->watchers[index], object, edit);
        }
    }

    void deliver(id object) {
        const TraceScope scope({.kind = Trace::DidChange, .object = object, .selector = key_});
        if (observed_.hasLinks()) {
            moveWatches(observed_, object, key_);  // All before any call, since a call may throw.
        }
        std::for_each(notifications_.rbegin(), notifications_.rend(),
                      [&](Notification& each) { each.finish(object); });
    }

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

/// A batch that may outlive its object.
struct OpenBatch {
    OpenBatch(ObservedObject& observed, id object, Key key, const Edit& edit)
        : keptAlive(observed.shared_from_this()),
          batch(observed, observed.audienceOf(key), object, key, edit) {}

    std::shared_ptr<ObservedObject> keptAlive;
    Batch batch;
};

/// The batches of this thread that a willChange has opened and no didChange closed, newest first.
/// They do not hold their objects, so a forgotten didChange keeps nothing alive.
using OpenBatches = std::list<OpenBatch>;

void openBatch(id object, Key key, const Edit& edit) {
    ObservedObject* observed = ObservedObject::find(object);
    if (observed == nullptr) {
        return;
    }
    OpenBatches fresh;
    fresh.emplace_back(*observed, object, key, edit);

    OpenBatches orphans;  // Destroying them runs a user's code, so first take them out.
    auto& open = perThread<OpenBatches>();
    for (auto next = open.begin(); next != open.end();) {
        if (const auto batch = next++; batch->batch.isOrphaned()) {
            orphans.splice(orphans.end(), open, batch);
        }
    }
    open.splice(open.begin(), fresh);
}

/// The newest open batch for the key, in a list of its own; or an empty list.
OpenBatches takeBatch(id object, Key key) {
    ObservedObject* observed = ObservedObject::find(object);
    auto& open = perThread<OpenBatches>();
    const auto found = std::find_if(open.begin(), open.end(), [&](const OpenBatch& each) {
        return each.batch.isFor(observed, key);
    });
    OpenBatches taken;
    if (found != open.end()) {
        taken.splice(taken.end(), open, found);
    }
    return taken;
}

struct PhaseSelectors {
    SEL will;
    SEL did;
};

PhaseSelectors phasesOf(ChangeKind kind) {
    return kind == ChangeKind::Setting
               ? PhaseSelectors{"willChangeValueForKey:"_sel, "didChangeValueForKey:"_sel}
               : PhaseSelectors{"willChange:valuesAtIndexes:forKey:"_sel,
                                "didChange:valuesAtIndexes:forKey:"_sel};
}

bool overridesPhases(Class cls, ChangeKind kind) {
    const auto isOverridden = [&](SEL selector, auto* ours) {
        const IMP imp = lookUpImpQuietly(cls, selector);
        return imp != nullptr && imp != reinterpret_cast<IMP>(ours);
    };
    const PhaseSelectors phases = phasesOf(kind);
    return kind == ChangeKind::Setting ? isOverridden(phases.will, willChangeValue) ||
                                             isOverridden(phases.did, didChangeValue)
                                       : isOverridden(phases.will, willChangeValues) ||
                                             isOverridden(phases.did, didChangeValues);
}

template <class... Arguments>
void changeByMessages(id object, Key key, PhaseSelectors phases, Action action,
                      Arguments... arguments) {
    const String name(nameOf(key));
    sendMessage(object, phases.will, arguments..., toId(name));
    withRollback(action, [&] { takeBatch(object, key); });
    sendMessage(object, phases.did, arguments..., toId(name));
}

}  // namespace

void moveWatches(ObservedObject& observed, id object, Key key) {
    const std::shared_ptr<Audience> audience = observed.audienceOf(key);
    for (const Watcher& watcher :
         audience != nullptr ? audience->watchers : std::span<const Watcher>()) {
        if (const Ref<Object> root =
                watcher.role.isLink ? watcher.registration->root(object) : nullptr) {
            reportingErrors([&] { watcher.registration->rewatch(toId(root)); });
        }
    }
}

Hearers hearersOf(id object, Key key, ChangeKind kind) {
    ObservedObject* observed = ObservedObject::find(object);
    if (observed == nullptr) {
        return {};
    }
    return {observed, observed->audienceOf(key), overridesPhases(realClass(object), kind)};
}

void change(id object, Key key, const Edit& edit, Hearers hearers, Action action) {
    if (hearers.observed == nullptr || announced.is(object, key)) {
        return action();
    }
    const Ref<Object> alive = retained(object);  // An observer may drop the last reference.
    if (hearers.wantsPhases) {
        hearers.audience = nullptr;
        return edit.kind == ChangeKind::Setting
                   ? changeByMessages(object, key, phasesOf(edit.kind), action)
                   : changeByMessages(object, key, phasesOf(edit.kind), action,
                                      static_cast<unsigned long>(edit.kind), toId(edit.indexes));
    }
    Batch batch(*hearers.observed, std::move(hearers.audience), object, key, edit);
    action();
    batch.deliver(object);
}

void changeIfAutomatic(id object, Key key, const Edit& edit, Action action) {
    Class cls = realClass(object);
    if (notifyingClassIn(cls) == Nil || !traitsOf(cls, key).isAutomatic) {
        return action();
    }
    change(object, key, edit, hearersOf(object, key, edit.kind), [&] {
        const Announced outer = std::exchange(announced, {object, key});
        withCleanup(action, [&] { announced = outer; });
    });
}

void willChangeValue(id self, SEL selector, id key) {
    willChangeValues(self, selector, static_cast<unsigned long>(ChangeKind::Setting), nil, key);
}

void didChangeValue(id self, SEL /*selector*/, id key) {
    reportingErrors([&] {
        const Ref<Object> alive = retained(self);
        for (OpenBatch& open : takeBatch(self, keyOf(key))) {
            open.batch.deliver(self);
        }
    });
}

void willChangeValues(id self, SEL /*selector*/, unsigned long kind, id indexes, id key) {
    reportingErrors([&] {
        const Edit edit{static_cast<ChangeKind>(kind), IndexSet::from(indexes)};
        if (kind < 1 || kind > 4 || (edit.kind != ChangeKind::Setting && !edit.indexes)) {
            refuse(ErrorKind::InvalidArgument,
                   "willChange:valuesAtIndexes:forKey: needs a kind from 1 to 4, and an index set");
        }
        const Ref<Object> alive = retained(self);
        openBatch(self, keyOf(key), edit);
    });
}

void didChangeValues(id self, SEL selector, unsigned long /*kind*/, id /*indexes*/, id key) {
    didChangeValue(self, selector, key);
}

}  // namespace miniobjc::runtime
