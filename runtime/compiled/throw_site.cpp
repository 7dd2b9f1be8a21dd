// Unwinding the whole stack costs more than a throw does, and a program that throws often does so
// from the same place. So we remember where on the stack the last throw's return addresses were. If
// they are all there again, so are the same frames.
#include "compiled/throw_site.hpp"

#include <unwind.h>

#include <array>

#include "core/base/lock.hpp"

namespace miniobjc::runtime {
namespace {

struct Stack {
    const void* innermostFrame = nullptr;
    std::size_t depth = 0;
    std::array<void*, 128> returnAddresses;
    std::array<void* const*, 128> places;  // Where x86-64 keeps each. Elsewhere they may not match.
};

/// It stops at the first that differs, since what lies beyond may no longer be a stack.
[[gnu::no_sanitize_address]] bool isStillThere(const Stack& stack) noexcept {
    std::size_t index = 1;  // The first is our own call of the unwinder.
    while (index < stack.depth && *stack.places[index] == stack.returnAddresses[index]) {
        ++index;
    }
    return index == stack.depth;
}

_Unwind_Reason_Code addFrame(_Unwind_Context* frame, void* context) {
    Stack& stack = *static_cast<Stack*>(context);
    if (_Unwind_GetIP(frame) == 0 || stack.depth == stack.places.size()) {
        return _URC_END_OF_STACK;
    }
    stack.places[stack.depth] = reinterpret_cast<void* const*>(_Unwind_GetCFA(frame)) - 1;
    stack.returnAddresses[stack.depth++] = reinterpret_cast<void*>(_Unwind_GetIP(frame));
    return _URC_NO_REASON;
}

Backtrace backtraceOf(const Stack& stack) {
    return {stack.returnAddresses.begin(), stack.returnAddresses.begin() + stack.depth};
}

}  // namespace

[[gnu::noinline]] Backtrace captureThrowSite() {
    static auto& last = *new Guarded<Stack>;
    const void* here = __builtin_frame_address(0);
    if (const auto known = last.lock(); known->innermostFrame == here && isStillThere(*known)) {
        return backtraceOf(*known);
    }
    Stack stack{here, 0, {}, {}};
    _Unwind_Backtrace(addFrame, &stack);
    *last.lock() = stack;
    return backtraceOf(stack);
}

}  // namespace miniobjc::runtime
