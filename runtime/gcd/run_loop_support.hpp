// What run loops and operations need of dispatch. Objective-C++ can read this header.
#pragma once

#include <cstddef>

namespace miniobjc::runtime {

/// What the kernel calls the workers and the clock.
constexpr const char* dispatchThreadName = "dispatch";

bool isMainThread() noexcept;
bool isWorkerThread() noexcept;

/// For a caller that is about to wait, with no deadline, for a block on the heap or for a group.
/// Runs the block's task or one of the group's, as Pool::runAwaited does. False if it ran none.
bool runAwaitedTask(const void* blockOrGroup) noexcept;
/// For NSOperationQueue. A task that a waiter runs does not see the waiter's.
void*& operationQueueOfTask() noexcept;

/// `listener` is called, with no lock held, when another thread gives the main thread a task.
void listenToMainQueue(void (*listener)()) noexcept;
bool hasMainQueueTask() noexcept;

// These two are for the main thread.
bool isInMainQueueTask() noexcept;
/// Runs the tasks that are there now, and none that they add. False if there were none.
bool serveMainQueue();

/// At one moment, the workers that were awake and the timers and tasks that waited for one. If
/// things changed too fast to tell, a very large number.
long countDispatchWork() noexcept;

}  // namespace miniobjc::runtime
