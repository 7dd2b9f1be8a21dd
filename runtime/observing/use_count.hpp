// Any thread may cancel a closure while another is calling it, so each call must be counted. Atomic
// steps would be most of what an observed setter costs. But the runtime can count an object without
// them while only one thread does so, and all that it needs for that is an isa word.
#pragma once

#include <atomic>

#include <miniobjc/detail/counting.hpp>

#include "core/lifetime/objc_object.hpp"

namespace miniobjc::runtime {

/// Starts at one, and once it is zero stays there.
class UseCount {
public:
    UseCount();
    UseCount(const UseCount&) = delete;

    [[gnu::always_inline]] bool tryAdd() noexcept {
        return detail::tryRetainInline(&word_) || tryAddSlowly();
    }
    [[gnu::always_inline]] bool dropWasLast() noexcept {
        return !detail::tryReleaseInline(&word_) && dropSlowly();
    }

private:
    bool tryAddSlowly() noexcept;
    bool dropSlowly() noexcept;

    objc_object word_;
    std::atomic<unsigned> whileTracing_{1};  // A trace would take the word for an object.
};

}  // namespace miniobjc::runtime
