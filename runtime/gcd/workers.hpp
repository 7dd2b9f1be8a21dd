// The threads beneath the dispatch queues.
//
// A pool keeps about one worker running for each processor. When tasks wait all the same, the
// clock's thread asks the kernel which workers are blocked, and the pool makes up for those:
//
//     workers awake  <=  width + blocked  <=  64
//
// Past that, only a pool that has stood still for a while gets one more, up to 256. Serial queues
// have a pool to themselves, so one that is used as a lock never waits behind those who wait for
// it.
#pragma once

#include <sys/types.h>

#include <array>
#include <mutex>

#include "gcd/futex.hpp"
#include "gcd/run_loop_support.hpp"
#include "gcd/task.hpp"

namespace miniobjc::runtime {

constexpr std::size_t globalQueueCount = 5;

class alignas(64) Pool {
public:
    static Pool& ofSerialQueues() noexcept;
    static Pool& ofConcurrentQueues() noexcept;
    static Pool& ofGlobalQueue(std::size_t index) noexcept;

    void add(Task& task) noexcept;

    enum class Need { None, LookAgain, LookSoon };
    /// For the clock's thread, once watchPools has been called.
    static Need lookAtAll() noexcept;

private:
    friend long countDispatchWork() noexcept;

    static constexpr int usualLimit = 64;
    static constexpr int limit = 256;

    int width() const noexcept;
    void summonAndUnlock(std::unique_lock<Mutex>& lock) noexcept;
    void work();
    bool sleepUntilSummoned(std::unique_lock<Mutex>& lock) noexcept;
    Need look() noexcept;

    Mutex mutex_;
    TaskList line_;
    std::size_t added_ = 0;
    std::size_t taken_ = 0;
    int awake_ = 0;
    int asleep_ = 0;
    int extra_ = 0;  // How many more than the width may be awake.
    bool isOneComing_ = false;
    bool isWatched_ = false;

    alignas(64) Semaphore summons_;
    std::size_t takenAtLook_ = 0;
    dispatch_time_t lastLook_ = 0;
    dispatch_time_t lastProgress_ = 0;
    std::array<pid_t, limit> workers_{};  // A thread's id; negative while it sleeps; 0 for none.
};

int processorCount() noexcept;

/// Starts a detached thread. Gives 0, or the reason why it cannot.
int startThread(void* (*body)(void*), void* argument) noexcept;
/// Fatal in the child of a fork whose parent had called it.
void requireThreads() noexcept;

/// How long a thread with nothing to do stays.
constexpr std::int64_t retireAfter = 5 * NSEC_PER_SEC;

}  // namespace miniobjc::runtime
