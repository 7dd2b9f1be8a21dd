// What happens to a message that no method answers. On Apple's systems this chain belongs to
// CoreFoundation, which installs it as the runtime's forward handler.
#pragma once

#include "dispatch/lookup.hpp"

namespace miniobjc::runtime {

/// Installed by runtime/values. Gives an IMP that packs the message into an NSInvocation, or null
/// if the receiver has no method signature for it.
inline IMP (*invocationStep)(const Message& message) = nullptr;

/// Asks forwardingTargetForSelector:, then tries the invocation step, and at last sends
/// doesNotRecognizeSelector:. `returnsInMemory` picks between a user's two forward handlers.
detail::Target forward(Message message, bool returnsInMemory);

}  // namespace miniobjc::runtime
