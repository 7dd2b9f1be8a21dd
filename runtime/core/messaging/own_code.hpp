#pragma once

#include <span>

namespace miniobjc::runtime {

/// Makes the pages at `target`, which are mapped already, an executable copy of `pages`, which are
/// read-only ones of this library. Throws std::system_error.
void mapOwnCodeAgain(std::span<const char> pages, char* target);

}  // namespace miniobjc::runtime
