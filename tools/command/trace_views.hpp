// The forms that a trace is shown in. In each, whatever came from the traced program stays text.
#pragma once

#include <string>

#include "trace_file.hpp"

namespace miniobjc::command {

struct StoryStyle {
    bool isColoured;
    bool showsInternal;
};

std::string asStory(const Records& records, StoryStyle style);
std::string asJsonLines(const Records& records);
/// The classes, with their isa and superclass arrows, for Graphviz.
std::string asDot(const Records& records);
/// The page `viewer`, with the trace in the place that it keeps for one.
std::string asPage(const Records& records, std::string_view viewer);

}  // namespace miniobjc::command
