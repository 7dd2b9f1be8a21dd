// What happens to a message that no method answers. On Apple's systems this chain belongs to
// CoreFoundation, which installs it as the runtime's forward handler.
#pragma once

#include "core/messaging/lookup.hpp"

namespace miniobjc::runtime {

/// Asks forwardingTargetForSelector:, then tries the invocation step, and at last sends
/// doesNotRecognizeSelector:. `returnsInMemory` picks between a user's two forward handlers.
MINIOBJC_EXPORT detail::Target forward(Message message, bool returnsInMemory);

}  // namespace miniobjc::runtime
