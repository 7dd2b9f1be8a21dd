// A dispatch queue has no thread of its own. It is a line of tasks, and a rule for when the first
// may start: an ordinary task when no barrier is running, a barrier when nothing is. A serial queue
// is simply one on which every task is a barrier.
#pragma once

#include <deque>
#include <string>

#include "compiled/block.hpp"
#include "gcd/workers.hpp"
#include "values/value_class.hpp"

MINIOBJC_DECLARE_BUILTIN_CLASS(OS_dispatch_object);

namespace miniobjc::runtime {

enum class QueueKind { Serial, Concurrent, Global, Main };
enum class TaskKind { Ordinary, Barrier };

class Queue : public Object {
public:
    Queue(QueueKind kind, std::string label) : kind(kind), label(std::move(label)) {}

    void async(Job job, TaskKind task = TaskKind::Ordinary);
    /// `caller` names the function for the error about a deadlock.
    void sync(std::string_view caller, const Job& job, TaskKind task = TaskKind::Ordinary);

    bool isSerial() const noexcept { return kind == QueueKind::Serial || kind == QueueKind::Main; }

    const QueueKind kind;
    const std::string label;

private:
    struct Waiting {
        bool isAlone;
        Job start;  // Runs under the mutex, so it only hands the task to a thread.
    };

    bool runsAlone(TaskKind task) const noexcept;
    void syncOnMainThread(const Job& job);
    void startWhatMay();
    void finish();

    std::mutex mutex_;
    std::condition_variable turnGiven_;
    std::deque<Waiting> line_;
    std::size_t running_ = 0;
    bool isBarrierRunning_ = false;
};

/// The object behind an argument of the function `caller`. Refuses NULL.
template <class T>
T& objectArgument(std::string_view caller, std::string_view what, void* handle) {
    if (handle == nullptr) {
        refuse(ErrorKind::InvalidArgument, "{}: the {} is NULL", caller, what);
    }
    return *static_cast<T*>(handle);
}

/// A job that calls `block`, which must outlive it. Refuses NULL.
Job borrowBlock(std::string_view caller, dispatch_block_t block);
/// The same with a copy of `block`.
Job keepBlock(std::string_view caller, dispatch_block_t block);

}  // namespace miniobjc::runtime
