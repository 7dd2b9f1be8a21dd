// A thread's call stack, kept up to date from one trace event to the next.
//
// Unwinding a frame costs far more than looking at its return address. So we unwind only until we
// meet a frame that we know, and check the frames beyond it where they lie.
#pragma once

#include <vector>

#include "modules/backtrace.hpp"

namespace miniobjc::runtime {

class CallStack {
public:
    void update();

    /// Outermost first.
    const std::vector<Frame>& frames() const noexcept { return frames_; }
    /// How many of them the last update found as they had been.
    std::size_t unchanged() const noexcept { return unchanged_; }

private:
    struct Walk;

    std::vector<Frame> frames_;
    std::size_t unchanged_ = 0;
};

}  // namespace miniobjc::runtime
