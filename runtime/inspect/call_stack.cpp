#include "inspect/call_stack.hpp"

#include <optional>

namespace miniobjc::runtime {
namespace {

/// A place that once had a return address may now be in a sanitizer's red zone.
[[gnu::no_sanitize_address]] bool holds(const std::uintptr_t* place, std::uintptr_t word) noexcept {
    return place != nullptr && *place == word;
}

/// x86-64 pushes it. AArch64 saves it beside the frame pointer of the function that was called.
const std::uintptr_t* findReturnAddress(const Frame& frame, const Frame& called) noexcept {
    constexpr std::uintptr_t word = sizeof(std::uintptr_t);
    for (const std::uintptr_t address : {frame.stackAddress - word, called.framePointer + word}) {
        const auto* place = reinterpret_cast<const std::uintptr_t*>(address);
        if (address >= called.stackAddress && address < frame.stackAddress && address % word == 0 &&
            holds(place, frame.returnAddress)) {
            return place;
        }
    }
    return nullptr;
}

}  // namespace

struct CallStack::Walk {
    const std::vector<Frame>& known;
    std::size_t above = known.size();  // How many known frames are not deeper than the walk is.
    std::optional<std::size_t> sound = {};  // How many of those still have their return address.
    std::size_t kept = 0;
    std::vector<Frame> found = {};  // Innermost first.

    /// Beyond so many frames that are as they were, the rest are taken to be so too.
    static constexpr std::size_t mostChecked = 2048;

    std::size_t countSound() const noexcept {
        std::size_t index = above > mostChecked ? above - mostChecked : 0;
        const Frame* frames = known.data();
        while (index < above && holds(frames[index].savedAt, frames[index].returnAddress)) {
            ++index;
        }
        return index;
    }

    /// False when there is no need to go on.
    bool visit(Frame frame) {
        while (above > 0 && known[above - 1].stackAddress < frame.stackAddress) {
            --above;
        }
        if (above > 0 && known[above - 1].isAtSamePlace(frame)) {
            sound = sound ? sound : countSound();
            if (above <= *sound) {
                kept = above;
                return false;
            }
        }
        // One that a signal interrupted has called nothing, and may reach past the stack's end.
        frame.savedAt =
            found.empty() || frame.isInterrupted ? nullptr : findReturnAddress(frame, found.back());
        found.push_back(frame);
        return true;
    }
};

void CallStack::update() {
    Walk walk{frames_};
    forEachFrame([&](const Frame& frame) { return walk.visit(frame); });

    unchanged_ = walk.kept;
    for (auto frame = walk.found.rbegin();
         frame != walk.found.rend() && unchanged_ < frames_.size() &&
         frame->isAtSamePlace(frames_[unchanged_]);
         ++frame) {
        ++unchanged_;
    }
    frames_.resize(walk.kept);
    frames_.insert(frames_.end(), walk.found.rbegin(), walk.found.rend());
}

}  // namespace miniobjc::runtime
