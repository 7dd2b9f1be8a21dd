// Key paths that lead into a boxed value: "position.x", "tags.0", "scores.alice", "tags.@count".
// An optional or a variant is not named in a path, which goes on with what it holds.
#pragma once

#include <optional>
#include <string_view>

#include "reflection/boxing.hpp"

namespace miniobjc::runtime {

// In both, `boxed` is a box with parts.

/// Nil for a key that a map does not have.
Ref<Object> valueOfPart(id boxed, std::string_view key);

/// A copy of `boxed` that has `value` at `path`. Nothing if there is no copy to store, because the
/// path ran into nil, or into an object, which has been sent the rest of it.
std::optional<Ref<Object>> withValueAtPath(id boxed, std::string_view path, id value,
                                           Conversion conversion);

}  // namespace miniobjc::runtime
