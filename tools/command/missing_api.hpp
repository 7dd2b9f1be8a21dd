// Tells "miniobjc does not have that" from a mistake in the program.
#pragma once

#include <string>

namespace miniobjc::command {

/// A sentence that lists the headers, names and methods in the errors of clang or of the linker
/// that look like Apple's. Empty if none does.
std::string needsInProse(const std::string& messages);

}  // namespace miniobjc::command
