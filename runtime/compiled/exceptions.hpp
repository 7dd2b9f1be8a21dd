// What @catch needs from Foundation.
#pragma once

#include <miniobjc/error.hpp>

namespace miniobjc::runtime {

/// The NSException that Apple's Foundation would raise for the same mistake. The caller owns it.
MINIOBJC_HIDDEN void* newExceptionFor(const Error& error, void* exceptionClass);

}  // namespace miniobjc::runtime
