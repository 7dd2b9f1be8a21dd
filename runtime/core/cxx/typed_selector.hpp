// The table of TypedSelectors. They live for ever, like selectors: a Selector's own address would
// not do as a cache key, since the next plugin may be loaded at the same place.
#pragma once

#include <span>

#include <objc/objc.h>
#include <miniobjc/detail/lookup.hpp>

namespace miniobjc::runtime {

/// Each signature that `selector` has been used with. Locking: the caller holds Runtime.
std::span<const detail::TypedSelector* const> typedSelectorsOf(SEL selector) noexcept;

/// `key` is a SEL or a TypedSelector. Slow. Locking: the caller holds Runtime.
SEL selectorOfKey(const void* key) noexcept;

}  // namespace miniobjc::runtime
