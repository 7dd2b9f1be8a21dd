#include "observing/change.hpp"

#include <forward_list>
#include <list>

#include "base/cleanup.hpp"
#include "base/per_thread.hpp"
#include "base/trace.hpp"
#include "dispatch/lookup.hpp"
#include "observing/observed_class.hpp"
#include "values/value_class.hpp"

namespace miniobjc::runtime {
namespace {

/// The registrations that one change concerns. One that is added later hears nothing of it.
class Batch {
public:
    Batch(std::shared_ptr<ObservedObject> observed, id object, Key key, const Edit& edit)
        : observed_(std::move(observed)), key_(key) {
        const TraceScope scope({.kind = Trace::WillChange, .object = object, .selector = key});
        for (const Watcher& watcher : observed_->watchersOf(key)) {
            newestFirst_.emplace_front().begin(watcher, object, edit);
        }
    }

    void deliver(id object) {
        const TraceScope scope({.kind = Trace::DidChange, .object = object, .selector = key_});
        moveWatches(object);  // All before any call, since a call may throw.
        for (Notification& notification : newestFirst_) {
            notification.finish(object);
        }
    }

    bool isFor(const ObservedObject* observed, Key key) const noexcept {
        return observed_.get() == observed && key_ == key;
    }
    bool isOrphaned() const noexcept { return observed_->isDead(); }

private:
    /// Looks afresh, because a registration made since the will phase has followed the old link.
    void moveWatches(id object) {
        if (!observed_->hasLinks()) {
            return;
        }
        for (const Watcher& watcher : observed_->watchersOf(key_)) {
            if (const Ref<Object> root =
                    watcher.role.isLink ? watcher.registration->root(object) : nullptr) {
                reportingErrors([&] { watcher.registration->rewatch(toId(root)); });
            }
        }
    }

    std::shared_ptr<ObservedObject> observed_;
    Key key_;
    std::forward_list<Notification> newestFirst_;
};

/// The batches of this thread that a willChange has opened and no didChange closed, newest first.
/// They do not hold their objects, so a forgotten didChange keeps nothing alive.
using OpenBatches = std::list<Batch>;

void openBatch(id object, Key key, const Edit& edit) {
    std::shared_ptr<ObservedObject> observed = ObservedObject::find(object);
    if (observed == nullptr) {
        return;
    }
    OpenBatches fresh;
    fresh.emplace_back(std::move(observed), object, key, edit);

    OpenBatches orphans;  // Destroying them runs a user's code, so first take them out.
    auto& open = perThread<OpenBatches>();
    for (auto next = open.begin(); next != open.end();) {
        if (const auto batch = next++; batch->isOrphaned()) {
            orphans.splice(orphans.end(), open, batch);
        }
    }
    open.splice(open.begin(), fresh);
}

/// The newest open batch for the key, in a list of its own; or an empty list.
OpenBatches takeBatch(id object, Key key) {
    const std::shared_ptr<ObservedObject> observed = ObservedObject::find(object);
    auto& open = perThread<OpenBatches>();
    const auto found = std::find_if(open.begin(), open.end(), [&](const Batch& batch) {
        return batch.isFor(observed.get(), key);
    });
    OpenBatches taken;
    if (found != open.end()) {
        taken.splice(taken.end(), open, found);
    }
    return taken;
}

/// The change that key-value coding is announcing itself, whose setters are to stay quiet.
struct Announced {
    id object;
    Key key;
};
constinit thread_local Announced announced{};

struct PhaseSelectors {
    SEL will;
    SEL did;
};

template <class Function>
bool isOverridden(id object, SEL selector, Function* original) {
    const IMP imp = lookUpImpQuietly(realClass(object), selector);
    return imp != nullptr && imp != reinterpret_cast<IMP>(original);
}

/// For a class that overrides willChange or didChange, and so expects to see them.
template <class... Arguments>
void changeByMessages(id object, Key key, PhaseSelectors phases, Action action,
                      Arguments... arguments) {
    const String name(nameOf(key));
    sendMessage(object, phases.will, arguments..., toId(name));
    withRollback(action, [&] { takeBatch(object, key); });
    sendMessage(object, phases.did, arguments..., toId(name));
}

}  // namespace

void change(id object, Key key, const Edit& edit, Action action) {
    std::shared_ptr<ObservedObject> observed = ObservedObject::find(object);
    if (observed == nullptr || (announced.object == object && announced.key == key)) {
        return action();
    }
    const Ref<Object> alive = retained(object);  // An observer may drop the last reference.
    if (edit.kind == ChangeKind::Setting) {
        const PhaseSelectors phases{"willChangeValueForKey:"_sel, "didChangeValueForKey:"_sel};
        if (isOverridden(object, phases.will, willChangeValue) ||
            isOverridden(object, phases.did, didChangeValue)) {
            return changeByMessages(object, key, phases, action);
        }
    } else {
        const PhaseSelectors phases{"willChange:valuesAtIndexes:forKey:"_sel,
                                    "didChange:valuesAtIndexes:forKey:"_sel};
        if (isOverridden(object, phases.will, willChangeValues) ||
            isOverridden(object, phases.did, didChangeValues)) {
            return changeByMessages(object, key, phases, action,
                                    static_cast<unsigned long>(edit.kind), toId(edit.indexes));
        }
    }
    Batch batch(std::move(observed), object, key, edit);
    action();
    batch.deliver(object);
}

void changeIfAutomatic(id object, Key key, const Edit& edit, Action action) {
    Class cls = realClass(object);
    if (notifyingClassIn(cls) == Nil || !traitsOf(cls, key).isAutomatic) {
        return action();
    }
    change(object, key, edit, [&] {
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
        for (Batch& batch : takeBatch(self, internKey(textOfKey(key)))) {
            batch.deliver(self);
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
        openBatch(self, internKey(textOfKey(key)), edit);
    });
}

void didChangeValues(id self, SEL selector, unsigned long /*kind*/, id /*indexes*/, id key) {
    didChangeValue(self, selector, key);
}

}  // namespace miniobjc::runtime
