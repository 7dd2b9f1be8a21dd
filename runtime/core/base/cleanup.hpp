// Ways to leave nothing half done when a user's code throws.
#pragma once

#include <exception>

#include <miniobjc/detail/visibility.hpp>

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

/// Runs `step`, then `cleanup`, even if `step` throws. Unlike AtScopeEnd's, `cleanup` may throw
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
class MINIOBJC_EXPORT FirstException {
public:
    FirstException() = default;
    FirstException(const FirstException&) = delete;
    ~FirstException() {
        if (ofLlvm_ != nullptr) [[unlikely]] {
            releaseLlvms();
        }
    }

    template <class Step, class... Arguments>
    [[gnu::always_inline]] void during(Step&& step, Arguments... arguments) {
        try {
            step(arguments...);
        } catch (...) {
            holdIfFirst();
        }
    }

    void rethrow() const {
        if (ofGnu_ != nullptr || ofLlvm_ != nullptr) [[unlikely]] {
            throwHeld();
        }
    }

private:
    void holdIfFirst() noexcept;
    [[noreturn]] void throwHeld() const;
    void releaseLlvms() noexcept;

    // An exception_ptr crashes in a program that links LLVM's libc++ first, since that library then
    // does all the throwing.
    std::exception_ptr ofGnu_;
    void* ofLlvm_ = nullptr;
};

}  // namespace miniobjc::runtime
