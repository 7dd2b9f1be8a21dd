// The methods that change a part of a to-many property, such as insertObject:inSongsAtIndex:.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "observing/notification.hpp"

namespace miniobjc::runtime {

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

}  // namespace miniobjc::runtime
