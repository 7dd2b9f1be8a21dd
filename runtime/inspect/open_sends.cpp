#include "inspect/open_sends.hpp"

#include <algorithm>

#include <objc/message.h>
#include <miniobjc/detail/lookup.hpp>

extern "C" {
void _objc_msgSend_uncached();
// These are only on x86-64.
[[gnu::weak]] void _objc_msgSend_stret_uncached();
[[gnu::weak]] void _objc_msgSend_fpret_uncached();
[[gnu::weak]] void _objc_msgSend_fp2ret_uncached();
}

namespace miniobjc::runtime {
namespace {

template <class Function>
bool isIn(const Frame& frame, Function* function) noexcept {
    return frame.function != nullptr && frame.function == reinterpret_cast<const void*>(function);
}

bool isForwarding(const Frame& frame) noexcept {
    return isIn(frame, _objc_msgForward) || isIn(frame, _objc_msgForward_stret);
}

bool isLookup(const Frame& frame) noexcept {
    return isIn(frame, _objc_msgSend_uncached) || isIn(frame, _objc_msgSend_stret_uncached) ||
           isIn(frame, _objc_msgSend_fpret_uncached) ||
           isIn(frame, _objc_msgSend_fp2ret_uncached) || isIn(frame, detail::findTarget) ||
           isForwarding(frame);
}

/// objc_msgSend's sender waits at one place until the method returns. A typed sender makes two
/// calls, the lookup and then the method, so there we look for either.
bool shows(const Frame& frame, const OpenSend& send) noexcept {
    if (send.sender.returnAddress != 0) {
        return frame.isAtSamePlace(send.sender);
    }
    return isIn(frame, detail::findTarget) || isIn(frame, send.method);
}

}  // namespace

const Frame* OpenSends::senderIn(const CallStack& stack) noexcept {
    constexpr std::size_t deepestLookup = 64;
    const std::vector<Frame>& frames = stack.frames();
    for (std::size_t depth = 1; depth < std::min(frames.size(), deepestLookup); ++depth) {
        if (isLookup(frames[frames.size() - depth])) {
            return &frames[frames.size() - depth - 1];
        }
    }
    return nullptr;
}

void OpenSends::update(const CallStack& stack, bool isNewSend) {
    // The sender of a new send is past any earlier one of its own, even from the same place.
    // A forwarded message, though, is still part of the send that failed.
    const std::vector<Frame>& frames = stack.frames();
    const Frame* sender = isNewSend ? senderIn(stack) : nullptr;
    sender = sender != nullptr && isForwarding(sender[1]) ? nullptr : sender;
    const std::size_t end = sender != nullptr ? sender - frames.data() + 1 : frames.size();
    const std::size_t settled = std::min(stack.unchanged(), end - (sender != nullptr ? 1 : 0));

    auto kept = sends_.end();
    while (kept != sends_.begin() && kept[-1].seenAt >= settled) {
        --kept;
    }
    std::size_t from = settled;
    for (auto send = kept; send != sends_.end(); ++send) {
        const bool isTyped = send->sender.returnAddress == 0;
        std::size_t index = from;
        while (index < end && !shows(frames[index], *send)) {
            ++index;
        }
        if (index < end && (isTyped || &frames[index] != sender)) {
            send->seenAt = index;
            from = index + (isTyped ? 1 : 0);
            *kept++ = *send;
        }
    }
    sends_.erase(kept, sends_.end());
}

void OpenSends::open(OpenSend send, const CallStack& stack) {
    const Frame* sender = senderIn(stack);
    const bool isTyped = sender == nullptr || isIn(sender[1], detail::findTarget);
    send.sender = isTyped ? Frame{} : *sender;
    send.seenAt = sender != nullptr ? sender - stack.frames().data() + (isTyped ? 1 : 0)
                                    : stack.frames().size();
    sends_.push_back(send);
}

const OpenSend* OpenSends::outermostFrom(std::size_t index) const noexcept {
    const OpenSend* found = nullptr;
    for (auto send = sends_.rbegin(); send != sends_.rend() && send->seenAt >= index; ++send) {
        found = &*send;
    }
    return found;
}

}  // namespace miniobjc::runtime
