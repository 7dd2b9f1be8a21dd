#include "observing/change.hpp"

#include <list>

#include "core/base/cleanup.hpp"
#include "core/base/per_thread.hpp"
#include "core/messaging/lookup.hpp"
#include "observing/observed_class.hpp"
#include "values/value_class.hpp"

namespace miniobjc::runtime {
namespace {

/// The change that key-value coding is announcing itself, whose setters are to stay quiet.
struct Announced {
    id object;
    const void* key;
};
constinit thread_local Announced announced{};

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

PhaseSelectors phasesOf(const Edit& edit) {
    if (edit.objects) {
        return {"willChangeValueForKey:withSetMutation:usingObjects:"_sel,
                "didChangeValueForKey:withSetMutation:usingObjects:"_sel};
    }
    return edit.indexes ? PhaseSelectors{"willChange:valuesAtIndexes:forKey:"_sel,
                                         "didChange:valuesAtIndexes:forKey:"_sel}
                        : PhaseSelectors{"willChangeValueForKey:"_sel, "didChangeValueForKey:"_sel};
}

bool overridesPhases(Class cls, SEL /*unused*/) {
    const auto isOverridden = [&](SEL selector, auto* ours) {
        const IMP imp = lookUpImpQuietly(cls, selector);
        return imp != nullptr && imp != reinterpret_cast<IMP>(ours);
    };
    return isOverridden("willChangeValueForKey:"_sel, willChangeValue) ||
           isOverridden("didChangeValueForKey:"_sel, didChangeValue) ||
           isOverridden("willChange:valuesAtIndexes:forKey:"_sel, willChangeValues) ||
           isOverridden("didChange:valuesAtIndexes:forKey:"_sel, didChangeValues) ||
           isOverridden("willChangeValueForKey:withSetMutation:usingObjects:"_sel, willChangeSet) ||
           isOverridden("didChangeValueForKey:withSetMutation:usingObjects:"_sel, didChangeSet);
}

}  // namespace

Hearers hearersOf(id object, const Key& key) {
    ObservedObject* observed = ObservedObject::find(object);
    if (observed == nullptr) {
        return {.key = key, .audience = nullptr};
    }
    return {key, observed, observed->audienceOf(key),
            remembered<overridesPhases>(realClass(object), nullptr)};
}

void PendingChange::willChange() {
    const void* key = hearers_.key.address();
    if (hearers_.observed == nullptr || (announced.object == object_ && announced.key == key)) {
        return;
    }
    alive_ = retained(object_);
    if (hearers_.loneClosure) {
        hearers_.loneClosure.readOld(object_, oldValue_);
        route_ = Route::Shortcut;
    } else if (hearers_.wantsPhases) {
        sendWillChange();
    } else {
        beginBatch();
    }
}

void PendingChange::didChange() {
    if (route_ == Route::Shortcut) {
        if (hearers_.loneClosure.tryToDeliver(object_, *hearers_.observed, oldValue_)) [[likely]] {
            return;
        }
        handOverToBatch();
    }
    if (batch_) {
        batch_->deliver(object_);
    } else if (route_ == Route::Messages) {
        sendDidChange();
    }
}

void PendingChange::beginBatch() {
    batch_.emplace(*hearers_.observed, std::move(hearers_.audience), object_, hearers_.key, edit_);
}

void PendingChange::handOverToBatch() {
    batch_.emplace(*hearers_.observed, std::move(hearers_.audience), hearers_.key, &oldValue_);
}

void PendingChange::sendWillChange() {
    hearers_.audience = nullptr;  // NSObject's willChangeValueForKey: opens a batch of its own.
    sendPhase(phasesOf(edit_).will);
    route_ = Route::Messages;
}

void PendingChange::sendDidChange() {
    route_ = Route::None;
    sendPhase(phasesOf(edit_).did);
}

void PendingChange::sendPhase(SEL selector) const {
    const String name(nameOf(hearers_.key));
    if (edit_.objects) {
        sendMessage(object_, selector, toId(name), static_cast<unsigned long>(edit_.mutation),
                    toId(edit_.objects));
    } else if (!edit_.indexes) {
        sendMessage(object_, selector, toId(name));
    } else {
        sendMessage(object_, selector, static_cast<unsigned long>(edit_.kind), toId(edit_.indexes),
                    toId(name));
    }
}

void PendingChange::dropOpenBatch() const {
    takeBatch(object_, hearers_.key);
}

void changeIfAutomatic(id object, const Key& key, const Edit& edit, Action action) {
    Class cls = realClass(object);
    if (notifyingClassIn(cls) == Nil || !traitsOf(cls, key).isAutomatic) {
        return action();
    }
    Hearers hearers = hearersOf(object, key);
    PendingChange change(object, hearers);
    change.setEdit(edit);

    change.willChange();
    const Announced outer = std::exchange(announced, {object, key.address()});
    withCleanup(action, [&] { announced = outer; });
    change.didChange();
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

void willChangeSet(id self, SEL /*selector*/, id key, unsigned long mutation, id objects) {
    reportingErrors([&] {
        if (mutation < 1 || mutation > 4 || !Set::from(objects)) {
            refuse(ErrorKind::InvalidArgument,
                   "willChangeValueForKey:withSetMutation:usingObjects: needs a mutation from 1 to "
                   "4, and a set");
        }
        const Ref<Object> alive = retained(self);
        openBatch(self, keyOf(key),
                  Edit::ofSet(static_cast<SetMutation>(mutation), Set::from(objects)));
    });
}

void didChangeSet(id self, SEL selector, id key, unsigned long /*mutation*/, id /*objects*/) {
    didChangeValue(self, selector, key);
}

}  // namespace miniobjc::runtime
