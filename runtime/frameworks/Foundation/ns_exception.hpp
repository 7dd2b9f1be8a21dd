// NSException.
#pragma once

#include <miniobjc/error.hpp>
#include <miniobjc/ref.hpp>

namespace miniobjc::runtime {

/// The exception that Apple's Foundation would raise for the same mistake.
Ref<Object> makeException(const Error& error);

}  // namespace miniobjc::runtime
