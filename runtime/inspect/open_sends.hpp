// Which sends a thread is inside of. objc_msgSend jumps to a method and never sees it return, so we
// cannot count on the way out. Instead, at each event we look for the sends on the call stack.
#pragma once

#include <vector>

#include <objc/objc.h>

#include "inspect/call_stack.hpp"

namespace miniobjc::runtime {

struct OpenSend {
    SEL selector;
    const void* method;  // The function that answers it, if there is one yet.
    bool isInternal;
    Frame sender;  // Of objc_msgSend: the frame that it will return to. Of a typed send: zeros.
    std::size_t seenAt = 0;  // The index of the frame that last showed it.
};

class OpenSends {
public:
    /// The frame that is making the send whose lookup is running now.
    static const Frame* senderIn(const CallStack& stack) noexcept;

    /// Forgets the sends that have returned.
    void update(const CallStack& stack, bool isNewSend);
    void open(OpenSend send, const CallStack& stack);

    int count() const noexcept { return static_cast<int>(sends_.size()); }
    const OpenSend* innermost() const noexcept { return sends_.empty() ? nullptr : &sends_.back(); }
    /// The outermost of those that this frame, or one inside it, has made.
    const OpenSend* outermostFrom(std::size_t index) const noexcept;

private:
    std::vector<OpenSend> sends_;  // Outermost first.
};

}  // namespace miniobjc::runtime
