// What happens to a message that no method answers. On Apple's systems this chain belongs to
// CoreFoundation, which installs it as the runtime's forward handler.
#pragma once

#include "dispatch/lookup.hpp"

namespace miniobjc::runtime {

/// Asks forwardingTargetForSelector:, and if that names nobody, sends
/// doesNotRecognizeSelector:. `returnsInMemory` picks between a user's two forward handlers.
detail::Target forward(Message message, bool returnsInMemory);

}  // namespace miniobjc::runtime
