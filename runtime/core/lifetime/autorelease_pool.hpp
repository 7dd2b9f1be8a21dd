// The runtime's own ways into the autorelease pools, which autorelease_pool.cpp explains.
#pragma once

#include <vector>

#include <objc/objc.h>

#include <miniobjc/detail/visibility.hpp>

namespace miniobjc::runtime {

/// Autoreleases what a getter is about to return to `returnAddress`, so that a caller under ARC can
/// take it straight back.
MINIOBJC_EXPORT id autoreleaseResult(id object, void* returnAddress);
/// The same for a result that the caller has itself just been returned. Any other bits pass
/// through.
MINIOBJC_EXPORT void passResultOn(id object, void* returnAddress) noexcept;

/// The start of a pool, or else an object.
struct PendingRelease {
    const void* token;
    id object;
    const void* page;
    const void* slot;
};

/// This thread's stack, oldest first.
MINIOBJC_EXPORT std::vector<PendingRelease> pendingReleases();

}  // namespace miniobjc::runtime
