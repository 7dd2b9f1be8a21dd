// The methods of a notifying class.
#pragma once

#include <optional>
#include <span>

#include "coding/announcement.hpp"
#include "observing/observed_class.hpp"

/// Serves any signature. See any_setter.cpp.
extern "C" [[gnu::visibility("hidden")]] void miniobjc_setAnyValueAndNotify();

namespace miniobjc::runtime {

/// A method that changes a part of a to-many property, such as insertObject:inSongsAtIndex:.
struct Mutator {
    /// Whether its operand may be of the type that has this encoding letter.
    bool takes(char code) const noexcept;
    /// What a call does whose operand is at `address`. Nothing if that shows it to be no edit.
    std::optional<Edit> editOf(char code, const void* address) const;

    std::string_view pattern;
    std::size_t arguments;
    std::size_t operand;  // The argument that has the index, the indexes or the members.
    ChangeKind kind = ChangeKind::Setting;     // For an array.
    SetMutation mutation = SetMutation::None;  // For a set.
};

std::span<const Mutator> mutators() noexcept;

/// All but its `imp`. Nothing if the method only has the name of a mutator.
/// Locking: the caller holds Runtime.
std::optional<Override> describeOverride(Method method, const Key& key, const Mutator* mutator);

/// One of the 18, or else the one for any signature. It takes no lock.
IMP notifyingImp(const Override& entry);
/// The same, or a quicker one that the C++ compiler has written. Locking: the caller holds no lock.
IMP quickestNotifyingImp(const Override& entry);

}  // namespace miniobjc::runtime
