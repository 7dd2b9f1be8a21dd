// Ways to leave nothing half done when a user's code throws.
#pragma once

#include <exception>

namespace miniobjc::runtime {

/// Runs `step`, then `cleanup`, even if `step` throws. Unlike a destructor, `cleanup` may throw
/// too, which matters because it often runs a user's code.
template <class Step, class Cleanup>
void withCleanup(Step&& step, Cleanup&& cleanup) {
    try {
        step();
    } catch (...) {
        cleanup();
        throw;
    }
    cleanup();
}

/// Runs `step`, and `undo` only if it throws.
template <class Step, class Undo>
decltype(auto) withRollback(Step&& step, Undo&& undo) {
    try {
        return step();
    } catch (...) {
        undo();
        throw;
    }
}

/// Calls `step` until it returns false, going on past any exception, and then rethrows the first.
template <class Step>
void repeatDespiteExceptions(Step&& step) {
    std::exception_ptr first;
    for (bool hasMore = true; hasMore;) {
        try {
            hasMore = step();
        } catch (...) {
            first = first != nullptr ? first : std::current_exception();
        }
    }
    if (first != nullptr) {
        std::rethrow_exception(first);
    }
}

}  // namespace miniobjc::runtime
