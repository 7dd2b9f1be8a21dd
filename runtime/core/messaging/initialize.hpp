// +initialize runs once for each class, superclass first, before the class's first message.
//
// The thread that runs it may use the class meanwhile, and all others wait. No lock is held while
// it runs, so unrelated classes initialise in parallel.
#pragma once

#include "core/classes/objc_class.hpp"

namespace miniobjc::runtime {

MINIOBJC_EXPORT void initializeClass(Class cls);

/// `cls` may be a metaclass. Locking: the caller holds no lock.
inline void initializeIfNeeded(Class cls) {
    if (cls->hasAny(ClassFlag::Uninitialized)) [[unlikely]] {
        initializeClass(cls);
    }
}

bool isInitializing(Class cls) noexcept;

}  // namespace miniobjc::runtime
