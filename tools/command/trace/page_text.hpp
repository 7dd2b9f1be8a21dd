#pragma once

#include <string_view>

namespace miniobjc::command {

/// The page of tools/viewer, with nothing in the places that it keeps for a trace.
std::string_view viewerText();

}  // namespace miniobjc::command
