// Workers are detached and what they share is never destroyed, so the program may exit at any
// moment, whatever they are doing.

#include "gcd/workers.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstring>
#include <thread>

#include "compiled/startup.hpp"
#include "core/base/process.hpp"
#include "gcd/clock.hpp"

namespace miniobjc::runtime {
namespace {

/// How many tasks of one serial queue a worker runs before the other queues have their turns.
constexpr int tasksInATurn = 16;
/// Tasks that start more often than this are not blocking, whatever a worker is caught doing.
constexpr dispatch_time_t briskPace = 10 * NSEC_PER_USEC;
constexpr dispatch_time_t patience = 100 * NSEC_PER_MSEC;

constinit std::array<Pool, 2 + globalQueueCount> workerPools;
constinit std::atomic<bool> isInUse{false};
constinit bool hasLostItsThreads = false;

enum class ThreadRole : char { Unknown, Main, Worker, Other };
thread_local constinit ThreadRole role = ThreadRole::Unknown;

/// A thread that only waits for a processor is not blocked. One that cannot be asked about is.
bool isBlocked(pid_t thread) noexcept {
    char text[64]{};
    std::snprintf(text, sizeof text, "/proc/self/task/%d/stat", thread);
    const int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return true;
    }
    const ssize_t size = read(file, text, sizeof text);  // "id (name) state ..."
    close(file);
    const std::string_view fields(text, std::max<ssize_t>(size, 0));
    const std::size_t nameEnd = fields.rfind(')');
    return nameEnd == fields.npos || !fields.substr(nameEnd).starts_with(") R");
}

}  // namespace

Pool& Pool::ofSerialQueues() noexcept {
    return workerPools[0];
}

Pool& Pool::ofConcurrentQueues() noexcept {
    return workerPools[1];
}

Pool& Pool::ofGlobalQueue(std::size_t index) noexcept {
    return workerPools[2 + index];
}

/// Programs that are written on a Mac count on a few tasks running at once, and on more for queues.
int Pool::width() const noexcept {
    return std::clamp(processorCount(), this == &ofSerialQueues() ? 16 : 4, limit);
}

void Pool::add(Task& task) noexcept {
    requireThreads();
    std::unique_lock lock(mutex_);
    line_.push(task);
    ++added_;
    summonAndUnlock(lock);
}

/// While a task waits, a worker is coming or the pool is watched. Only one comes at a time, and it
/// summons the next, so a burst of short tasks wakes few.
void Pool::summonAndUnlock(std::unique_lock<Mutex>& lock) noexcept {
    if (line_.isEmpty() || isOneComing_) {
        return lock.unlock();
    }
    if (awake_ < std::min(width() + extra_, limit)) {
        const bool wakesOne = asleep_ > 0;
        const auto body = [](void* pool) -> void* {
            static_cast<Pool*>(pool)->work();
            return nullptr;
        };
        const int error = wakesOne ? 0 : startThread(body, this);
        if (error == 0) {
            isOneComing_ = true;
            ++awake_;
            asleep_ -= wakesOne ? 1 : 0;
            lock.unlock();
            if (wakesOne) {
                summons_.signal();
            }
            return;
        }
        if (awake_ == 0) {  // Otherwise the task can wait for a worker to finish.
            fatal("dispatch cannot start a thread: {}", std::strerror(error));
        }
    }
    if (!isWatched_) {
        lastProgress_ = lastLook_ = now();
        takenAtLook_ = taken_;
        isWatched_ = watchPools();
    }
    lock.unlock();
}

// Not noexcept: with no handler at all, an exception is reported with its stack still in place.
void Pool::work() {
    role = ThreadRole::Worker;
    const pid_t thread = gettid();
    std::unique_lock lock(mutex_);
    pid_t& slot = *std::find(workers_.begin(), workers_.end(), 0);
    do {
        isOneComing_ = false;
        slot = thread;
        while (!line_.isEmpty() && awake_ <= width() + extra_) {
            Task* task = line_.pop();
            ++taken_;
            summonAndUnlock(lock);
            for (int count = 0; task != nullptr && count < tasksInATurn; ++count) {
                task = performTask(*task, this);
            }
            lock.lock();
            if (task != nullptr) {
                line_.push(*task);
            }
        }
        slot = -thread;
    } while (sleepUntilSummoned(lock));
    slot = 0;
}

/// False if it is time to retire.
bool Pool::sleepUntilSummoned(std::unique_lock<Mutex>& lock) noexcept {
    --awake_;
    ++asleep_;
    extra_ = std::min(extra_, awake_);
    summonAndUnlock(lock);
    while (!summons_.wait(now() + retireAfter)) {
        lock.lock();
        if (asleep_ > 0) {  // Otherwise a summons is on its way, and nobody else is left for it.
            --asleep_;
            return false;
        }
        lock.unlock();
    }
    lock.lock();
    return true;
}

Pool::Need Pool::look() noexcept {
    std::unique_lock lock(mutex_);
    isWatched_ &= !line_.isEmpty();
    if (!isWatched_) {
        return Need::None;
    }
    const dispatch_time_t time = now();
    const std::size_t progress = taken_ - std::exchange(takenAtLook_, taken_);
    lastProgress_ = progress > 0 ? time : lastProgress_;
    if (progress * briskPace > time - std::exchange(lastLook_, time)) {
        return Need::LookAgain;
    }
    const auto workers = workers_;
    lock.unlock();
    const int blocked = std::count_if(workers.begin(), workers.end(),
                                      [](pid_t each) { return each > 0 && isBlocked(each); });
    lock.lock();

    extra_ = std::clamp(usualLimit - width(), 0, blocked);
    // On a Mac each serial queue gets a thread, even if all the others compute for ever.
    const bool mayHelp = awake_ - blocked < width() || this == &ofSerialQueues();
    if (mayHelp && taken_ == takenAtLook_ && time >= lastProgress_ + patience) {
        extra_ = std::max(extra_, awake_ + 1 - width());
        lastProgress_ = time;
    }
    const bool grows = awake_ < std::min(width() + extra_, limit);
    summonAndUnlock(lock);
    return grows ? Need::LookSoon : Need::LookAgain;
}

Pool::Need Pool::lookAtAll() noexcept {
    Need need = Need::None;
    for (Pool& pool : workerPools) {
        need = std::max(need, pool.look());
    }
    return need;
}

long countDispatchWork() noexcept {
    // Work may move from where we have yet to look to where we have looked. So look twice.
    const auto tally = [] {
        Tally sum = tallyAlarms();
        for (Pool& pool : workerPools) {
            const std::lock_guard guard(pool.mutex_);
            sum.present += pool.awake_ + (pool.line_.isEmpty() ? 0 : 1);
            sum.ever += pool.added_;
        }
        return sum;
    };
    const Tally first = tally();
    return tally().ever == first.ever ? first.present : LONG_MAX;
}

int processorCount() noexcept {
    static const int count = std::max<int>(std::thread::hardware_concurrency(), 1);
    return count;
}

int startThread(void* (*body)(void*), void* argument) noexcept {
    pthread_t thread{};
    const int error = pthread_create(&thread, nullptr, body, argument);
    return error != 0 ? error : pthread_detach(thread);
}

void requireThreads() noexcept {
    if (hasLostItsThreads) {  // The task would silently never run.
        fatal("dispatch cannot be used after fork() in a process that used it before");
    }
    if (!isInUse) {
        isInUse = true;
    }
}

void noticeFork() {
    onFork(nullptr, nullptr, [] {
        hasLostItsThreads = isInUse;
        role = ThreadRole::Main;
    });
}

bool isMainThread() noexcept {
    if (role == ThreadRole::Unknown) {
        role = gettid() == getpid() ? ThreadRole::Main : ThreadRole::Other;
    }
    return role == ThreadRole::Main;
}

bool isWorkerThread() noexcept {
    return role == ThreadRole::Worker;
}

}  // namespace miniobjc::runtime
