// What we say when a send goes wrong, and to whom: to the trySend that made it, if there is one,
// and otherwise in the usual way.
#pragma once

#include <string>

#include <miniobjc/error.hpp>

#include "core/messaging/lookup.hpp"

namespace miniobjc::runtime {

/// "-[Dog speak]"
MINIOBJC_EXPORT std::string methodName(Class cls, SEL selector);

MINIOBJC_EXPORT void reportSendError(id receiver, SEL selector, const Error& error);

/// Our best guess at why `cls` has no such method. Locking: the caller holds Runtime.
std::string likelyCause(Class cls, SEL selector);

/// Apple's sentence, and then the likely cause.
MINIOBJC_EXPORT void reportUnrecognized(id receiver, SEL selector);

[[noreturn]] MINIOBJC_EXPORT void refuseSignature(Class cls, SEL selector, const Signature& actual,
                                                  const Signature& wanted);

/// lookUpForSend, but a wrong signature is reported, and if that returns, the result is null.
IMP lookUpOrReport(Message& message);

/// Lets a trySend follow its message to a forwarding target.
MINIOBJC_EXPORT void moveErrorTrap(id receiver, SEL selector, id target) noexcept;

}  // namespace miniobjc::runtime
