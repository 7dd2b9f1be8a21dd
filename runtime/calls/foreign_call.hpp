// Calls whose types are known only by their encodings. As in Apple's NSInvocation, the arguments
// are laid out in a frame, as a compiler would have left them, and assembly does the rest.
#pragma once

#include "calls/calling_convention.hpp"
#include "calls/method_shape.hpp"

namespace miniobjc::runtime {

/// How a frame begins.
struct SavedRegisters {
    std::byte bytes[FRAME_X87_COUNT];
};

class ForeignCall {
public:
    /// `plan` begins with self, and then _cmd unless it is a block's.
    ForeignCall(CallPlan plan, bool hasSelector);

    /// Registers that no argument takes are filled from `others`, if that is given.
    void call(IMP imp, id self, SEL selector, void* result, void* const* arguments,
              const SavedRegisters* others = nullptr) const;

    /// A function of any signature. The current closure must be a CallReceiver.
    static IMP entry() noexcept;
    /// What that function does with its frame. The handler finds the frame after the last argument.
    void receive(std::byte* frame, CallHandler handler) const;

private:
    std::span<const Passing> ownArguments() const noexcept {
        return std::span(plan_.arguments).subspan(hasSelector_ ? 2 : 1);
    }

    CallPlan plan_;
    bool hasSelector_;
    std::size_t copiesStart_;  // After the stack come the arguments that are passed by address.
    std::size_t frameSize_;
};

}  // namespace miniobjc::runtime
