// The call stack, with methods under their Objective-C names.
#pragma once

#include <string>
#include <vector>

#include <miniobjc/detail/visibility.hpp>

#include "core/base/address_range.hpp"

namespace miniobjc::runtime {

using Backtrace = std::vector<void*>;

MINIOBJC_EXPORT Backtrace captureBacktrace();

/// A line for each frame, in the columns of a Mac's crash report. The runtime's inner
/// functions are left out.
MINIOBJC_EXPORT std::string describe(const Backtrace& frames);

/// `namer` knows what the source calls a method, wherever a swizzle has moved it. It is called
/// under Runtime, and gives an empty name for a function that it does not know.
MINIOBJC_EXPORT void nameCompiledMethodsWith(std::string (*namer)(const void* function));

/// Whether any frame of this thread's stack returns into `range`.
bool isRunningCodeIn(AddressRange range) noexcept;

}  // namespace miniobjc::runtime
