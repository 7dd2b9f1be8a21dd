// Telling one registration about one change: reading the values that it wants, and calling it.
#pragma once

#include <optional>

#include <miniobjc/observe.hpp>

#include "calls/value_type.hpp"
#include "observing/registration.hpp"

namespace miniobjc::runtime {

/// The values are those of NSKeyValueSetMutationKind.
enum class SetMutation : std::uint8_t { None, Union, Minus, Intersect, Replace };

/// What is being done to the property: it is set whole, or it is an array that is edited at some
/// indexes, or it is a set that is combined with some objects.
struct Edit {
    static Edit ofSet(SetMutation mutation, Set objects) noexcept {
        return {mutation == SetMutation::Union     ? ChangeKind::Insertion
                : mutation == SetMutation::Replace ? ChangeKind::Replacement
                                                   : ChangeKind::Removal,
                IndexSet(), mutation, std::move(objects)};
    }

    ChangeKind kind = ChangeKind::Setting;
    IndexSet indexes = {};
    SetMutation mutation = SetMutation::None;
    Set objects = {};
};

/// The value at a registration's path at one moment: an object, or else a typed closure's own T.
struct Reading {
    Ref<Object> object;
    std::optional<ValueBuffer> value;
    bool hasFailed = false;  // The error handler has been told why.
};

class Notification {
public:
    /// Reads the old value, and makes the Prior call. `changed` owns the key that will change.
    void begin(const Watcher& watcher, id changed, const Edit& edit);
    /// The same for a typed closure whose old value, if it wants one, has been read already.
    void beginWith(const Watcher& watcher, const void* oldValue);
    /// Reads the new value and makes the call, unless the registration has ended meanwhile.
    void finish(id changed);

private:
    Registration* registration_ = nullptr;  // The caller's Watcher keeps it alive.
    Edit edit_;
    Reading before_;
    Ref<Object> added_;  // To a set. Afterwards they cannot be told from its other members.
};

void notifyInitially(Registration& registration, id object);

/// Refuses unless `type`, that of a key of `cls`, is the T that a typed `listener` wants.
void requireType(const detail::Listener& listener, const ValueType& type, Class cls, Key key);
/// The same for an object that a listener with an `objectType` is about to be given.
void requireClass(const detail::Listener& listener, id value, std::string_view keyPath);

}  // namespace miniobjc::runtime
