// The work of a notifying setter, whatever its type.
#pragma once

#include "observing/change.hpp"
#include "observing/observed_class.hpp"

namespace miniobjc::runtime {

/// Calls `original`, the real setter or mutator, with the `arguments` that the override was given.
using CallOriginal = void (*)(IMP original, id self, SEL selector, void* const* arguments,
                              const Override& entry);

/// Calls the original between the will phase and the did phase.
void notifyAround(id self, SEL selector, void* const* arguments, CallOriginal callOriginal);

}  // namespace miniobjc::runtime
