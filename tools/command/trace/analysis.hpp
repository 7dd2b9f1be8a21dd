// Adds what the command has worked out to a trace, for the story and the page to show.
#pragma once

#include "trace/file.hpp"

namespace miniobjc::command {

/// The memory records give way to a `picture` in each step, events get their `owner`, a runaway
/// recursion is folded, and a `verdict` follows the last step. tools/viewer/trace.js has the types.
Records analysed(Records records);

}  // namespace miniobjc::command
