// Ways to leave nothing half done when a user's code throws.
#pragma once

#include "core/base/held_exception.hpp"

namespace miniobjc::runtime {

/// Runs `step` however its scope is left. It catches nothing, so an exception that nobody catches
/// is reported from where it arose. `step` must not throw while another exception passes through.
template <class Step>
struct AtScopeEnd {
    ~AtScopeEnd() noexcept(false) { step(); }

    Step step;
};
template <class Step>
AtScopeEnd(Step) -> AtScopeEnd<Step>;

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

/// For steps that must all run, whichever of them throw. It keeps the first exception for the end.
class FirstException {
public:
    template <class Step, class... Arguments>
    [[gnu::always_inline]] void during(Step&& step, Arguments... arguments) {
        try {
            step(arguments...);
        } catch (...) {
            first_.holdIfFirst();
        }
    }

    void rethrow() const { first_.rethrowIfAny(); }

private:
    HeldException first_;
};

}  // namespace miniobjc::runtime
