// A trace is about the user's program. What the runtime does for itself on the way, such as the
// sends inside NSLog or the weak references of an observation, is marked internal, and is hidden
// unless someone asks for it.
#pragma once

#include <unordered_set>

#include "core/base/trace.hpp"
#include "inspect/open_sends.hpp"
#include "inspect/source_map.hpp"

namespace miniobjc::runtime {

class InternalEvents {
public:
    explicit InternalEvents(SourceMap& sources) : sources_(sources) {}

    bool isBuiltin(Class cls) const;

    /// The method or function of Foundation's that the user's last call into the runtime was to;
    /// empty if that was to the runtime proper, as objc_retain and +alloc are.
    std::string_view libraryCallIn(const OpenSends& sends, const CallStack& stack) const;

    /// `within` is the innermost open send. `method` is the code that a Send event will run.
    bool includes(const TraceEvent& event, const OpenSend* within, const CallStack& stack,
                  const void* method, bool isInLibrary);

private:
    bool isLibraryObject(id object) const;
    bool includesSend(const TraceEvent& event, const OpenSend* within, const CallStack& stack,
                      const void* method) const;

    SourceMap& sources_;
    std::unordered_set<std::uintptr_t> handledByUser_;  // By disguised address.
    std::unordered_set<std::uintptr_t> weakVariables_;  // Those that the runtime has for itself.
};

}  // namespace miniobjc::runtime
