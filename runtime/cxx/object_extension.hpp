#pragma once

#include <objc/objc.h>

namespace miniobjc::runtime {

/// An observed object's notifying class has to stay on top, or a setter of the object's own would
/// not notify. So observing installs this, which acts like changeClassIfStill but puts `cls`
/// beneath a notifying class of its own.
inline bool (*moveBeneathObserving)(id object, Class expected, Class cls) = nullptr;

}  // namespace miniobjc::runtime
