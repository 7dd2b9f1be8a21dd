// Trace files: whatever the reader accepts, every view must be able to show.
#include <algorithm>

#include "../../tools/command/trace_views.hpp"
#include "fuzz.hpp"

using namespace miniobjc::command;

void fuzz(std::string_view input) {
    Records records;
    try {
        records = readTrace(input);
    } catch (const std::runtime_error&) {
        return;  // A refusal. The JSON library's own exceptions are of another type.
    }
    expect(readTrace(asJsonLines(records)) == records, "a trace that is written reads back");
    for (const std::string& text : {asStory(records, {false, true}), asDot(records)}) {
        expect(text.find('\x1b') == std::string::npos, "a trace cannot command the terminal");
    }
    expect(std::ranges::count(asPage(records, R"(>"TRACE"<)"), '<') == 1,
           "a trace cannot open a tag");
}
