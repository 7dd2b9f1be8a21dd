// Telling one registration about one change: reading the values that it wants, and calling it.
#pragma once

#include <optional>

#include <miniobjc/observe.hpp>

#include "calls/value_type.hpp"
#include "observing/registration.hpp"

namespace miniobjc::runtime {

/// What is being done to the property: set whole, or edited at some indexes.
struct Edit {
    ChangeKind kind = ChangeKind::Setting;
    IndexSet indexes = {};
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
};

void notifyInitially(Registration& registration, id object);

/// Refuses unless `type`, that of a key of `cls`, is the T that a typed `listener` wants.
void requireType(const detail::Listener& listener, const ValueType& type, Class cls, Key key);
/// The same for an object that a listener with an `objectType` is about to be given.
void requireClass(const detail::Listener& listener, id value, std::string_view keyPath);

}  // namespace miniobjc::runtime
