// The runtime's own ways into the autorelease pools, which autorelease_pool.cpp explains.
#pragma once

#include <vector>

#include <objc/objc.h>

#include <miniobjc/detail/visibility.hpp>

#include "core/lifetime/return_address.hpp"

namespace miniobjc::runtime {

/// Where the result of the function that says this will go.
#define MINIOBJC_CALLER miniobjc::runtime::destinationOfResult(__builtin_frame_address(0))

/// Autoreleases what a getter is about to return, so that a `caller` under ARC can take it back.
MINIOBJC_EXPORT id autoreleaseResult(id object, std::uintptr_t caller);
/// The same for a result that we have ourselves just been returned. Any other bits do no harm.
MINIOBJC_EXPORT void passResultOn(id object, std::uintptr_t caller) noexcept;

MINIOBJC_EXPORT bool hasOpenPool() noexcept;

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
