// `miniobjc trace` in a build with -Dinspect=false.
#include "failure.hpp"
#include "trace/trace.hpp"

namespace miniobjc::command {

void trace(const TraceOptions& /*options*/, const Words& /*arguments*/) {
    fail("this miniobjc was built with -Dinspect=false, and can neither record nor show a trace");
}

void writeContentsPage(const std::string& /*contents*/, const Path& /*output*/) {
    trace({}, {});
}

}  // namespace miniobjc::command
