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
        return frame.returnAddress == send.sender.returnAddress &&
               frame.stackAddress == send.sender.stackAddress;
    }
    return isIn(frame, detail::findTarget) || isIn(frame, send.method);
}

}  // namespace

const Frame* OpenSends::senderIn(const CallStack& stack) noexcept {
    const auto lookup = std::find_if(stack.begin(), stack.end(), isLookup);
    return stack.end() - lookup > 1 ? &lookup[1] : nullptr;
}

void OpenSends::update(const CallStack& stack, bool isNewSend) {
    // The sender of a new send is past any earlier one of its own, even from the same place.
    // A forwarded message, though, is still part of the send that failed.
    const Frame* sender = isNewSend ? senderIn(stack) : nullptr;
    sender = sender != nullptr && isForwarding(sender[-1]) ? nullptr : sender;
    auto frame = stack.rbegin();
    const auto innermost =
        sender != nullptr ? stack.rend() - (sender - stack.data()) : stack.rend();
    std::erase_if(sends_, [&](const OpenSend& send) {
        const auto found =
            std::find_if(frame, innermost, [&](const Frame& each) { return shows(each, send); });
        const bool isOpen =
            found != innermost && !(&*found == sender && send.sender.returnAddress != 0);
        frame = isOpen ? found + (send.sender.returnAddress == 0 ? 1 : 0) : frame;
        return !isOpen;
    });
}

void OpenSends::open(OpenSend send, const CallStack& stack) {
    const Frame* sender = senderIn(stack);
    send.sender = sender != nullptr && !isIn(sender[-1], detail::findTarget) ? *sender : Frame{};
    sends_.push_back(send);
}

}  // namespace miniobjc::runtime
