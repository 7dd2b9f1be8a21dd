// The threads beneath the dispatch queues, and their clock.
//
// Dispatch waits for long, so it uses std::mutex and not the runtime's Lock. A group's mutex comes
// before a queue's, and a queue's before the workers'. No user code runs under any of them.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>

#include <dispatch/dispatch.h>

namespace miniobjc::runtime {

using Job = std::function<void()>;

/// Runs `job` on another thread, however many other jobs are blocked.
void runOnWorker(Job job);
/// Jobs that are due together run in order, on one thread, so they must be brief.
void runAt(dispatch_time_t when, Job job);

/// Keeps `job` for serveMainThread.
void runOnMainThread(Job job);
[[noreturn]] void serveMainThread();
bool isMainThread() noexcept;

/// False if `deadline` came before `isReady()`.
template <class Predicate>
bool waitUntil(std::condition_variable& change, std::unique_lock<std::mutex>& lock,
               dispatch_time_t deadline, Predicate isReady) {
    if (deadline > INT64_MAX) {
        change.wait(lock, isReady);
        return true;
    }
    const std::chrono::steady_clock::time_point end{std::chrono::nanoseconds(deadline)};
    return change.wait_until(lock, end, isReady);
}

}  // namespace miniobjc::runtime
