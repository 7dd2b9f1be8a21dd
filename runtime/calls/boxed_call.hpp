// Calling a method with objects in place of its arguments, and getting one in place of its result.
#pragma once

#include <span>

#include "calls/method_shape.hpp"
#include "calls/views.hpp"
#include "reflection/boxing.hpp"

namespace miniobjc::runtime {

bool isBlock(id object) noexcept;

/// Unboxes all the arguments before it calls. A result that cannot be boxed is dropped.
Ref<Object> callBoxed(const MethodShape& shape, IMP imp, id self, SEL selector,
                      std::span<const id> arguments, Conversion conversion);

}  // namespace miniobjc::runtime
