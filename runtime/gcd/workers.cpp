// Workers are detached and what they share is never destroyed, so the program may exit at any
// moment, whatever they are doing.

#include "gcd/workers.hpp"

#include <unistd.h>

#include <algorithm>
#include <deque>
#include <map>
#include <system_error>
#include <thread>

#include <miniobjc/scopes.hpp>

#include "compiled/startup.hpp"
#include "core/base/process.hpp"

namespace miniobjc::runtime {
namespace {

using namespace std::chrono_literals;

constinit std::atomic<bool> isInUse{false};
constinit bool hasLostItsThreads = false;

template <class T>
T& theOnly() {
    if (hasLostItsThreads) {  // The job would silently never run.
        fatal("dispatch cannot be used after fork() in a process that used it before");
    }
    isInUse = true;
    static Undying<T> instance;
    return *instance;
}

/// Runs and destroys `job` with `lock` released. Nobody could catch an exception from it.
void runUnlocked(Job job, std::unique_lock<std::mutex>& lock) noexcept {
    lock.unlock();
    {
        const AutoreleasePool pool;
        std::exchange(job, nullptr)();
    }
    lock.lock();
}

Job takeFirst(std::deque<Job>& jobs) {
    Job first = std::move(jobs.front());
    jobs.pop_front();
    return first;
}

/// While any job waits, some worker is free. Up to `eagerWorkers` it starts a job at once. Beyond
/// that it does so only if the others seem stuck, or a burst of short jobs would get a thread each.
class Workers {
public:
    void add(Job job) {
        const std::lock_guard guard(mutex_);
        jobs_.push_back(std::move(job));
        callWorker();
    }

private:
    static constexpr std::size_t eagerWorkers = 16;
    static constexpr auto stuckAfter = 1ms;
    static constexpr auto retireAfter = 5s;

    void callWorker() {
        if (free_ > 0) {
            hasJobs_.notify_one();
            return;
        }
        try {
            std::thread([this] { work(); }).detach();
            ++free_;
        } catch (const std::system_error& error) {
            if (busy_ == 0) {  // Otherwise the job can wait for a worker to finish.
                fatal("dispatch cannot start a thread: {}", error.what());
            }
        }
    }

    void work() {
        std::unique_lock lock(mutex_);
        while (hasJobs_.wait_for(lock, retireAfter, [&] { return !jobs_.empty(); })) {
            if (busy_ < eagerWorkers || othersSeemStuck(lock)) {
                runJobs(lock);
            }
        }
        --free_;
    }

    bool othersSeemStuck(std::unique_lock<std::mutex>& lock) {
        const std::size_t startedBefore = started_;
        lock.unlock();
        std::this_thread::sleep_for(stuckAfter);
        lock.lock();
        return started_ == startedBefore;
    }

    void runJobs(std::unique_lock<std::mutex>& lock) {
        --free_;
        ++busy_;
        while (!jobs_.empty()) {
            Job job = takeFirst(jobs_);
            ++started_;
            if (!jobs_.empty()) {
                callWorker();
            }
            runUnlocked(std::move(job), lock);
        }
        --busy_;
        ++free_;
    }

    std::mutex mutex_;
    std::condition_variable hasJobs_;
    std::deque<Job> jobs_;
    std::size_t free_ = 0;
    std::size_t busy_ = 0;
    std::size_t started_ = 0;
};

/// Borrows one worker for as long as any job is waiting for its time.
class Timers {
public:
    void add(dispatch_time_t when, Job job) {
        const std::lock_guard guard(mutex_);
        jobs_.emplace(when, std::move(job));
        added_.notify_one();
        if (!std::exchange(isWatched_, true)) {
            runOnWorker([this] { watch(); });
        }
    }

private:
    void watch() {
        std::unique_lock lock(mutex_);
        while (!jobs_.empty()) {
            const dispatch_time_t next = jobs_.begin()->first;
            if (!waitUntil(added_, lock, next, [&] { return jobs_.begin()->first < next; })) {
                runUnlocked(std::move(jobs_.extract(jobs_.begin()).mapped()), lock);
            }
        }
        isWatched_ = false;
    }

    std::mutex mutex_;
    std::condition_variable added_;
    std::multimap<dispatch_time_t, Job> jobs_;
    bool isWatched_ = false;
};

class MainThread {
public:
    void add(Job job) {
        const std::lock_guard guard(mutex_);
        jobs_.push_back(std::move(job));
        hasJobs_.notify_one();
    }

    [[noreturn]] void serve() {
        std::unique_lock lock(mutex_);
        while (true) {
            hasJobs_.wait(lock, [&] { return !jobs_.empty(); });
            runUnlocked(takeFirst(jobs_), lock);
        }
    }

private:
    std::mutex mutex_;
    std::condition_variable hasJobs_;
    std::deque<Job> jobs_;
};

}  // namespace

void noticeFork() {
    onFork(nullptr, nullptr, [] { hasLostItsThreads = isInUse; });
}

void runOnWorker(Job job) {
    theOnly<Workers>().add(std::move(job));
}

void runAt(dispatch_time_t when, Job job) {
    theOnly<Timers>().add(when, std::move(job));
}

void runOnMainThread(Job job) {
    theOnly<MainThread>().add(std::move(job));
}

void serveMainThread() {
    theOnly<MainThread>().serve();
}

bool isMainThread() noexcept {
    return gettid() == getpid();
}

}  // namespace miniobjc::runtime

dispatch_time_t dispatch_time(dispatch_time_t when, int64_t nanosecondsLater) {
    if (when == DISPATCH_TIME_NOW) {
        const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
        when = now.count();
    }
    int64_t sum = 0;
    if (when > INT64_MAX || __builtin_add_overflow(when, nanosecondsLater, &sum)) {
        return DISPATCH_TIME_FOREVER;
    }
    return std::max<int64_t>(sum, 1);  // Long past, whereas 0 would mean now.
}
