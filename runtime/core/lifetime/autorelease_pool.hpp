// A look into the autorelease pools, which autorelease_pool.cpp explains.
#pragma once

#include <vector>

#include <objc/objc.h>

#include <miniobjc/detail/visibility.hpp>

namespace miniobjc::runtime {

/// The start of a pool, or else an object.
struct PendingRelease {
    const void* token;
    id object;
};

/// This thread's stack, oldest first.
MINIOBJC_EXPORT std::vector<PendingRelease> pendingReleases();

}  // namespace miniobjc::runtime
