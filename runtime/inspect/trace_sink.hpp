// Where trace events go: to stderr as text, or to a file as JSON Lines.
//
// Locking: every function here is called with Runtime held, except `end`.
#pragma once

#include <memory>
#include <string>

#include "core/base/trace.hpp"
#include "inspect/call_stack.hpp"
#include "inspect/internal_events.hpp"
#include "inspect/object_names.hpp"

namespace miniobjc::runtime {

struct EventContext {
    int thread;
    int depth;
    bool isInternal;  // The runtime's library code at work, not the user's program.
    const SourceLine* line;
    std::string_view
        code;  // Of a method that is found or changed: "-[Dog speak]", if it has a name.
};

class TraceSink {
public:
    virtual ~TraceSink() = default;

    virtual bool wantsLines() const noexcept = 0;
    virtual void write(const TraceEvent& event, const EventContext& context,
                       ObjectNames& names) = 0;
    /// No more events will come, because there have been `limit`.
    virtual void cut(std::size_t limit) = 0;
    /// The program is exiting. `hasSeenAll` is false if a filter has kept events back.
    virtual void end(ObjectNames& names, bool hasSeenAll) = 0;
};

std::unique_ptr<TraceSink> makePrinter();
/// Logs why, and returns null, if the file cannot be written.
std::unique_ptr<TraceSink> makeRecorder(const std::string& path, const InternalEvents& internal);

}  // namespace miniobjc::runtime
