// Telling one registration about one change: reading the values that it wants, and calling it.
#pragma once

#include <miniobjc/observe.hpp>

#include "observing/audience.hpp"
#include "observing/reading.hpp"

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

extern const Edit wholeValue;

class Notification {
public:
    /// Reads the old value, and makes the Prior call. `changed` owns the key that will change. It
    /// borrows `edit`.
    void begin(const Watcher& watcher, id changed, const Edit& edit);
    /// The same for a typed closure whose old value, if it wants one, has been read already.
    void beginWith(const Watcher& watcher, const void* oldValue);
    /// Reads the new value and makes the call, unless the registration has ended meanwhile.
    void finish(id changed);

    /// Null unless it is keeping an old value of a C++ type.
    const detail::TypeInfo* typeOfOldValue() const noexcept {
        return before_.value ? before_.value->type().cxxType() : nullptr;
    }

private:
    const Watcher* watcher_ = nullptr;
    const Edit* edit_ = &wholeValue;
    Reading before_;
    Ref<Object> added_;  // To a set. Afterwards they cannot be told from its other members.
};

void notifyInitially(Registration& registration, id object);

}  // namespace miniobjc::runtime
