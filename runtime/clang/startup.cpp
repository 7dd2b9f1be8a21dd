// This library starts after tracing has, and nobody wants to read how NSException got its methods.
#include "base/startup_stage.hpp"
#include "inspect/tracing.hpp"

namespace miniobjc::runtime {
namespace {

[[gnu::constructor(StartupClangBegins)]] void beginStartup() {
    setStartingUp(true);
}

[[gnu::constructor(StartupClangEnds)]] void endStartup() {
    setStartingUp(false);
}

}  // namespace
}  // namespace miniobjc::runtime
