// The call stack, with methods under their Objective-C names.
#pragma once

#include <unwind.h>

#include <cstdint>
#include <string>
#include <vector>

#include <miniobjc/detail/visibility.hpp>

#include "core/base/address_range.hpp"

namespace miniobjc::runtime {

// As DWARF numbers them.
#ifdef __x86_64__
constexpr int framePointerRegister = 6;
constexpr int stackPointerRegister = 7;
#else
constexpr int framePointerRegister = 29;
constexpr int stackPointerRegister = 31;
#endif

struct Frame {
    std::uintptr_t returnAddress;  // Where the function will go on.
    std::uintptr_t stackAddress;
    std::uintptr_t framePointer;
    const void* function;
    bool isInterrupted;                       // By a signal.
    const std::uintptr_t* savedAt = nullptr;  // Where the stack has `returnAddress`, if known.

    bool isAtSamePlace(const Frame& other) const noexcept {
        return returnAddress == other.returnAddress && stackAddress == other.stackAddress;
    }
};

/// Calls `visit(const Frame&)` for the caller's frame and those outside it, until it returns false.
template <class Visit>
[[gnu::always_inline]] inline void forEachFrame(Visit visit) {
    _Unwind_Backtrace(
        [](_Unwind_Context* context, void* visitor) {
            int isInterrupted = 0;  // Then the address is not one past a call.
            const std::uintptr_t address = _Unwind_GetIPInfo(context, &isInterrupted);
            const bool goesOn =
                address != 0 && (*static_cast<Visit*>(visitor))(Frame{
                                    address + isInterrupted, _Unwind_GetCFA(context),
                                    _Unwind_GetGR(context, framePointerRegister),
                                    reinterpret_cast<const void*>(_Unwind_GetRegionStart(context)),
                                    isInterrupted != 0});
            return goesOn ? _URC_NO_REASON : _URC_END_OF_STACK;
        },
        &visit);
}

using Backtrace = std::vector<void*>;

MINIOBJC_EXPORT Backtrace captureBacktrace();

/// A line for each frame, in the columns of a Mac's crash report. The runtime's inner
/// functions are left out.
MINIOBJC_EXPORT std::string describe(const Backtrace& frames);

/// `namer` knows what the source calls a method, wherever a swizzle has moved it. It is called
/// under Runtime, and gives an empty name for a function that it does not know.
MINIOBJC_EXPORT void nameCompiledMethodsWith(std::string (*namer)(const void* function));

/// Whether any frame of this thread's stack returns into `range`.
bool isRunningCodeIn(AddressRange range) noexcept;

}  // namespace miniobjc::runtime
