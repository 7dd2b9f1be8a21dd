#include "observing/notification.hpp"

#include "calls/boxing.hpp"
#include "core/base/trace.hpp"
#include "observing/accessor.hpp"
#include "observing/change_dictionary.hpp"
#include "observing/key_value_coding.hpp"
#include "observing/observed_class.hpp"

namespace miniobjc::runtime {
namespace {

bool isTyped(const Registration& registration) noexcept {
    const detail::Listener* listener = registration.listener.get();
    return listener != nullptr &&
           (listener->valueType != nullptr || listener->objectType != nullptr);
}

/// The getter's result goes straight into the buffer: nothing is boxed.
void readValue(const Registration& registration, id root, Reading& reading) {
    Ref<Object> owner;
    for (std::size_t index = 0; index + 1 < registration.path.size(); ++index) {
        owner = valueForKey(root, registration.path[index]);
        root = toId(owner);
    }
    if (root == nil) {
        return;
    }
    Key key = registration.path.back();
    Class cls = realClass(root);
    if (const Accessor getter = findTypedGetter(cls, key)) {
        const ValueType type = getter.type();
        if (type.cxxType() != registration.listener->valueType) {
            requireType(*registration.listener, type, cls, key);
        }
        reading.value.emplace(type).fill([&](void* memory) { getter.readInto(root, memory); });
    } else if (const Ref<Object> boxed = valueForKey(root, key)) {
        const ValueType type = ValueType::ofCxx(*registration.listener->valueType);
        reading.value.emplace(type).fill(
            [&](void* memory) { unbox(toId(boxed), type, memory, Conversion::Exact); });
    }
}

void readObject(const Registration& registration, id root, const Edit& edit, Reading& reading) {
    Key key = registration.path.front();
    const Accessor getter =
        registration.path.size() == 1 ? findDirectGetter(realClass(root), key) : Accessor{};
    if (getter) {
        const AutoreleasePool pool;
        reading.object = getter.read(root, key);
    } else {
        reading.object = sendForObject(root, "valueForKeyPath:"_sel, toId(registration.pathString));
    }
    if (edit.indexes) {
        reading.object =
            sendForObject(toId(reading.object), "objectsAtIndexes:"_sel, toId(edit.indexes));
    }
    if (isTyped(registration)) {
        requireClass(*registration.listener, toId(reading.object), registration.pathText);
    }
}

void read(const Registration& registration, id root, const Edit& edit, Reading& reading) {
    reading.hasFailed = !reportingErrors([&] {
        if (isTyped(registration) && registration.listener->valueType != nullptr) {
            readValue(registration, root, reading);
        } else {
            readObject(registration, root, edit, reading);
        }
        return true;
    });
}

/// The members of `set` that are in `other` too, or those that are not.
Ref<Object> membersThat(bool areInOther, id set, id other) {
    Elements members = elementsOf(set);
    std::erase_if(members, [&](const Ref<Object>& member) {
        return sendMessage<bool>(other, "containsObject:"_sel, toId(member)) != areInOther;
    });
    return makeCollection(NSSetClass, members);
}

Ref<Object> membersAdded(id set, const Edit& edit) {
    return edit.kind != ChangeKind::Removal ? membersThat(false, toId(edit.objects), set) : nullptr;
}

Ref<Object> membersRemoved(id set, const Edit& edit) {
    return edit.mutation == SetMutation::Union   ? nullptr
           : edit.mutation == SetMutation::Minus ? membersThat(true, toId(edit.objects), set)
                                                 : membersThat(false, set, toId(edit.objects));
}

/// Which sides a change has: an insertion, for one, has no "old".
struct Sides {
    bool before;
    bool after;
};

Sides sidesOf(const Registration& registration, const Edit& edit) noexcept {
    return {registration.wants(Observe::Old) && edit.kind != ChangeKind::Insertion,
            registration.wants(Observe::New) && edit.kind != ChangeKind::Removal};
}

/// A null reading is a side that the change does not have.
void call(const Registration& registration, id root, const Edit& edit, bool isPrior,
          Reading* before, Reading* after) {
    const auto objectOf = [](Reading* side) { return side != nullptr ? side->object : nullptr; };
    const auto valueOf = [](Reading* side) {
        return side != nullptr && side->value ? side->value->data() : nullptr;
    };
    const auto hasFailed = [](Reading* side) { return side != nullptr && side->hasFailed; };
    // Ours for the length of the call, so that another thread cannot destroy it meanwhile.
    const Ref<Object> observer =
        registration.listener == nullptr ? registration.observer.lock() : nullptr;
    if (!registration.isActive() || hasFailed(before) || hasFailed(after) ||
        (!observer && registration.listener == nullptr)) {
        return;
    }
    const TraceScope scope({.kind = Trace::Notify,
                            .object = root,
                            .other = toId(observer),
                            .text = registration.pathText});
    Change change{edit.kind, isPrior, objectOf(before), objectOf(after), edit.indexes};
    if (detail::Listener* listener = registration.listener.get()) {
        listener->notify(listener, change, valueOf(before), valueOf(after));
    } else {
        sendMessage(
            toId(observer), "observeValueForKeyPath:ofObject:change:context:"_sel,
            toId(registration.pathString), root,
            toId(makeChangeDictionary(std::move(change), before != nullptr, after != nullptr)),
            registration.context);
    }
}

/// The object that the registration was made on, if there is still anyone to tell.
class Root {
public:
    Root(const Registration& registration, id changed) {
        if (!registration.isActive() || registration.hasLostObserver()) {
            return;
        }
        if (registration.isMadeOn(changed)) {
            object_ = changed;
        } else {
            held_ = registration.root(changed);
            object_ = toId(held_);
        }
    }

    id get() const noexcept { return object_; }

private:
    id object_ = nil;
    Ref<Object> held_;  // The caller is holding `changed` already.
};

}  // namespace

void Notification::begin(const Watcher& watcher, id changed, const Edit& edit) {
    registration_ = watcher.registration.get();
    // Seen through a dependent key, or by a typed closure, an edit is a change of the whole value.
    if (watcher.role.isLeaf && !isTyped(*registration_)) {
        edit_ = edit;
    }
    const Root found(*registration_, changed);
    id root = found.get();
    const bool hasBefore = sidesOf(*registration_, edit_).before;
    const bool needsSet = edit_.objects && sidesOf(*registration_, edit_).after;
    if (root != nil && (hasBefore || needsSet)) {
        read(*registration_, root, edit_, before_);
        if (edit_.objects) {
            added_ = membersAdded(toId(before_.object), edit_);
            before_.object = membersRemoved(toId(before_.object), edit_);
        }
    }
    if (root != nil && registration_->wants(Observe::Prior)) {
        call(*registration_, root, edit_, true, hasBefore ? &before_ : nullptr, nullptr);
    }
}

void Notification::beginWith(const Watcher& watcher, const void* oldValue) {
    registration_ = watcher.registration.get();
    if (registration_->isActive() && registration_->wants(Observe::Old)) {
        const ValueType type = ValueType::ofCxx(*registration_->listener->valueType);
        before_.value.emplace(type).fill(
            [&](void* memory) { type.copyConstruct(memory, oldValue); });
    }
}

void Notification::finish(id changed) {
    const Root found(*registration_, changed);
    id root = found.get();
    if (root == nil) {
        return;
    }
    const Sides sides = sidesOf(*registration_, edit_);
    Reading after;
    if (edit_.objects) {
        after.object = added_;
    } else if (sides.after) {
        read(*registration_, root, edit_, after);
    }
    call(*registration_, root, edit_, false, sides.before ? &before_ : nullptr,
         sides.after ? &after : nullptr);
}

void notifyInitially(Registration& registration, id object) {
    Reading present;
    Reading* after = registration.wants(Observe::New) ? &present : nullptr;
    if (after != nullptr) {
        read(registration, object, {}, present);
    }
    call(registration, object, {}, false, isTyped(registration) ? after : nullptr, after);
}

void requireType(const detail::Listener& listener, const ValueType& type, Class cls, Key key) {
    const bool takesAnything =
        listener.objectType != nullptr && isAnyObject(cxxTypeOf(*listener.objectType));
    if (listener.valueType != nullptr ? !type.is(*listener.valueType)
                                      : !type.isObject() && !takesAnything) {
        refuse(ErrorKind::WrongType, "observe: the key '{}' of {} is of type {}, not {}. {}",
               nameOf(key), originalClass(cls)->name(), type.isObject() ? "Ref<...>" : type.name(),
               listener.valueType != nullptr ? ValueType::ofCxx(*listener.valueType).name()
                                             : "Ref<" + cxxTypeOf(*listener.objectType).name + ">",
               describeKeys(cls, key));
    }
}

void requireClass(const detail::Listener& listener, id value, std::string_view keyPath) {
    const CxxType& wanted = cxxTypeOf(*listener.objectType);
    if (value != nil && !isAnyObject(wanted) && !detail::isInstanceOf(value, wanted)) {
        refuse(ErrorKind::WrongType, "observe: the value at '{}' is an instance of {}, not of {}",
               keyPath, object_getClassName(value), wanted.name);
    }
}

}  // namespace miniobjc::runtime
