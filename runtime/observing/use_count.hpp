// Any thread may cancel a closure while another is calling it, so each call must be counted. Atomic
// steps would be much of what an observed setter costs. So these counts do without them for as long
// as only one thread observes, as those of a class's instances do: see core/base/sole_writer.cpp.
#pragma once

#include <atomic>

#include "core/base/sole_writer.hpp"

namespace miniobjc::runtime {

/// Starts at one, and once it is zero stays there.
class UseCount {
public:
    [[gnu::always_inline]] bool tryAdd() noexcept { return tryAlone(0, 1) || tryAddAtomically(); }
    [[gnu::always_inline]] bool dropWasLast() noexcept {
        return !tryAlone(1, -1) && dropAtomically();
    }

private:
    /// False if the count is `limit`, or if another thread may be counting.
    [[gnu::always_inline]] bool tryAlone(int limit, int change) noexcept {
        return detail::asSoleWriter(writer, [&] {
            const int seen = count_.load();
            if (seen == limit) [[unlikely]] {
                return false;
            }
            count_.store(seen + change, std::memory_order_release);  // Pairs with the last drop.
            return true;
        });
    }

    [[gnu::noinline]] bool tryAddAtomically() noexcept {
        prepareToWrite();
        int seen = count_;
        while (seen != 0 && !count_.compare_exchange_weak(seen, seen + 1)) {
        }
        return seen != 0;
    }

    [[gnu::noinline]] bool dropAtomically() noexcept {
        prepareToWrite();
        return --count_ == 0;
    }

    static void prepareToWrite() noexcept {
        if (writer != detail::anyThread) {
            becomeWriter(writer);
        }
    }

    static inline constinit detail::IsaWriter writer{detail::noThreadYet};  // Of all of them.
    std::atomic<int> count_{1};
};

}  // namespace miniobjc::runtime
