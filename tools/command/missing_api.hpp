// Tells "miniobjc does not have that" from a mistake in the program.
#pragma once

#include "process.hpp"

namespace miniobjc::command {

/// The headers, names and methods in clang's errors that look like Apple's, each once.
Words missingApiIn(const std::string& messages);

}  // namespace miniobjc::command
