#pragma once

#include "modules/backtrace.hpp"

namespace miniobjc::runtime {

/// The stack, for the report in case an exception proves to be uncaught.
Backtrace captureThrowSite();

}  // namespace miniobjc::runtime
