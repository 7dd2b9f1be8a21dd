// A game's `release` or a commit's `hash` would be sent by the runtime, for ends of its own.
#pragma once

#include <objc/objc.h>
#include <miniobjc/detail/visibility.hpp>

namespace miniobjc::runtime {

enum class MemberKind { Method, Property };

/// `cls` is a metaclass for a class method. A few names mean the same to everyone, and are there to
/// be overridden by a method: `hash`, `description`, and those like `isEqual:` that have a colon.
MINIOBJC_EXPORT void refuseIfRuntimeSends(Class cls, SEL name, MemberKind member);

}  // namespace miniobjc::runtime
