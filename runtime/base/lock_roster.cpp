// The child of a fork has only the thread that forked, so a lock that another thread held would
// stay held for ever, over a half-changed table. Hence the forking thread takes every lock first,
// and lets them go afterwards in both processes.
//
// The roster is how it finds them. A new lock looks taken, so its first user lands in Lock::wait,
// which enlists it; lock() and unlock() know nothing of this.
#include <array>
#include <chrono>
#include <thread>
#include <utility>

#include "base/lock.hpp"
#include "base/startup.hpp"

namespace miniobjc::runtime {

const char Lock::notEnlisted = 0;

class LockRoster {
public:
    void add(Lock& lock) noexcept {
        ownLock_.spinUntilTaken();
        if (lock.owner_ == &Lock::notEnlisted) {  // Else another thread was first.
            Lock*& first = firstByRank_.at(static_cast<std::size_t>(lock.rank_));
            lock.next_ = std::exchange(first, &lock);
            lock.linkToThis_ = &first;
            if (lock.next_ != nullptr) {
                lock.next_->linkToThis_ = &lock.next_;
            }
            lock.owner_ = nullptr;
        }
        ownLock_.owner_ = nullptr;
    }

    void remove(Lock& lock) noexcept {
        ownLock_.spinUntilTaken();
        *lock.linkToThis_ = lock.next_;
        if (lock.next_ != nullptr) {
            lock.next_->linkToThis_ = lock.linkToThis_;
        }
        ownLock_.owner_ = nullptr;
    }

    /// Going by rank nearly always works at once. But a holder may be waiting for us: for the
    /// roster, or for a second lock of its rank. So after a while we let go and start again.
    void takeAll() noexcept {
        for (std::chrono::microseconds patience{500}; !tryTakeAll(patience); patience *= 2) {
            releaseAll();
            std::this_thread::sleep_for(patience);
        }
    }

    void releaseAll() noexcept {
        for (Lock* first : firstByRank_) {
            for (Lock* lock = first; lock != nullptr; lock = lock->next_) {
                if (lock->owner_ == this) {
                    lock->owner_ = nullptr;
                }
            }
        }
        ownLock_.owner_ = nullptr;
    }

private:
    bool tryTakeAll(std::chrono::microseconds patience) noexcept {
        ownLock_.spinUntilTaken();
        for (Lock* first : firstByRank_) {
            for (Lock* lock = first; lock != nullptr; lock = lock->next_) {
                // What the forking thread holds already, it will release in both processes.
                if (!lock->isHeldByThisThread() && !tryTake(*lock, patience)) {
                    return false;
                }
            }
        }
        return true;
    }

    bool tryTake(Lock& lock, std::chrono::microseconds patience) noexcept {
        constexpr std::chrono::microseconds nap{50};
        for (; !lock.tryTake(this); patience -= nap) {
            if (patience < nap) {
                return false;
            }
            std::this_thread::sleep_for(nap);
        }
        return true;
    }

    Lock ownLock_{LockRank::Leaf, nullptr};
    std::array<Lock*, 16> firstByRank_{};  // Room for every LockRank.
};

namespace {

constinit LockRoster roster;

/// Being the first to register, we are the last to prepare and the first to finish. So the
/// program's own fork handlers may use the runtime.
[[gnu::constructor(StartupLocks)]] void installForkHandlers() {
    const auto release = [] { roster.releaseAll(); };
    onFork([] { roster.takeAll(); }, release, release);
}

}  // namespace

void Lock::enlist() noexcept {
    roster.add(*this);
}

void Lock::leaveRoster() noexcept {
    if (owner_ != &notEnlisted) {
        roster.remove(*this);
    }
}

}  // namespace miniobjc::runtime
