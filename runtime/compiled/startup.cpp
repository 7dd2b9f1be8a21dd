#include "compiled/startup.hpp"

#include "core/startup.hpp"
#include "inspect/tracing.hpp"

namespace miniobjc::runtime {
namespace {

[[gnu::constructor(ClangStarts)]] void startClang() {
    setStartingUp(true);  // Nobody wants to read in a trace how NSException got its methods.

    installBlockClasses();
    installTerminateHandler();
    listenForClasses();

    installQueueClasses();
    installWaitingClasses();
    noticeFork();

    makeEmptyLiterals();
    loadFrameworks();

    setStartingUp(false);
}

}  // namespace
}  // namespace miniobjc::runtime
