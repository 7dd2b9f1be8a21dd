// No signature shows that a method takes further arguments, so a call that is made from one would
// leave it to read whatever is in the registers. Foundation's own such methods are known by name.
#pragma once

#include <objc/runtime.h>

namespace miniobjc::runtime {

bool hasVariadicName(SEL selector) noexcept;

/// `method` may be null.
void refuseIfVariadic(Method method);

}  // namespace miniobjc::runtime
