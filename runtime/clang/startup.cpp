// This library starts after tracing has, and nobody wants to read how NSException got its methods.
#include "base/startup_stage.hpp"
#include "inspect/tracing.hpp"

namespace miniobjc::runtime {
namespace {

[[gnu::constructor(StartupRootClass)]] void beginStartup() {
    setStartingUp(true);
}

[[gnu::constructor(StartupTracing)]] void endStartup() {
    setStartingUp(false);
}

}  // namespace
}  // namespace miniobjc::runtime
