// The call stack, with methods under their Objective-C names.
#pragma once

#include <string>
#include <vector>

#include <miniobjc/detail/visibility.hpp>

namespace miniobjc::runtime {

using Backtrace = std::vector<void*>;

MINIOBJC_EXPORT Backtrace captureBacktrace();

/// A line for each frame, in the columns of a Mac's crash report. The runtime's inner
/// functions are left out.
MINIOBJC_EXPORT std::string describe(const Backtrace& frames);

}  // namespace miniobjc::runtime
