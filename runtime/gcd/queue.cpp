#include "gcd/queue.hpp"

#include <atomic>
#include <memory>
#include <thread>

#include <miniobjc/scopes.hpp>

#include "compiled/startup.hpp"
#include "values/string.hpp"

MINIOBJC_BUILTIN_CLASS(OS_dispatch_object);

namespace miniobjc::runtime {
namespace {

/// A task that is under way. Through dispatch_sync, one task can be inside others, none of which
/// can end before it does. So the chain from `innermost` is what this thread must not wait for.
struct Turn {
    const Queue* queue;
    bool isAlone;
    const Turn* outer;
};
thread_local constinit const Turn* innermost = nullptr;

void runWithin(const Turn* turn, const Job& job) {
    const Turn* former = std::exchange(innermost, turn);
    withCleanup(job, [&] { innermost = former; });
}

const Turn* turnOn(const Queue& queue) noexcept {
    const Turn* turn = innermost;
    while (turn != nullptr && turn->queue != &queue) {
        turn = turn->outer;
    }
    return turn;
}

}  // namespace

bool Queue::runsAlone(TaskKind task) const noexcept {
    return isSerial() || (task == TaskKind::Barrier && kind == QueueKind::Concurrent);
}

void Queue::async(Job job, TaskKind task) {
    const bool isAlone = runsAlone(task);
    Job run = [self = Ref<Queue>(this), isAlone, job = std::move(job)]() mutable {
        const Turn turn{self.get(), isAlone, nullptr};
        runWithin(&turn, [&] {
            // What the task autoreleased or captured goes before the next task starts.
            const AutoreleasePool pool;
            std::exchange(job, nullptr)();
        });
        self->finish();
    };
    const auto handOver = kind == QueueKind::Main ? runOnMainThread : runOnWorker;
    const std::lock_guard guard(mutex_);
    line_.push_back(
        {isAlone, [handOver, run = std::move(run)]() mutable { handOver(std::move(run)); }});
    startWhatMay();
}

void Queue::sync(std::string_view caller, const Job& job, TaskKind task) {
    const Turn turn{this, runsAlone(task), innermost};
    const Turn* held = turnOn(*this);
    if ((held != nullptr && (held->isAlone || turn.isAlone)) ||
        (kind == QueueKind::Main && isMainThread())) {
        fatal(
            "{} called on queue \"{}\", which the caller is already on. This is a deadlock: the "
            "block cannot start until the caller ends, and the caller is waiting for the block. "
            "Call the block directly, or use dispatch_async.",
            caller, label);
    }
    if (held != nullptr) {  // Joining the line could put it behind a barrier that waits for us.
        runWithin(&turn, job);
    } else if (kind == QueueKind::Main) {
        syncOnMainThread(job);
    } else {
        const Ref<Queue> keptAlive(this);
        bool isOurTurn = false;
        std::unique_lock lock(mutex_);
        line_.push_back({turn.isAlone, [&] {
                             isOurTurn = true;
                             turnGiven_.notify_all();
                         }});
        startWhatMay();
        turnGiven_.wait(lock, [&] { return isOurTurn; });
        lock.unlock();
        withCleanup([&] { runWithin(&turn, job); }, [&] { finish(); });
    }
}

void Queue::syncOnMainThread(const Job& job) {
    const Turn turn{this, true, innermost};
    bool isDone = false;
    async([&] {
        runWithin(&turn, job);
        const std::lock_guard guard(mutex_);
        isDone = true;
        turnGiven_.notify_all();
    });
    std::unique_lock lock(mutex_);
    turnGiven_.wait(lock, [&] { return isDone; });
}

// Locking: the caller holds mutex_.
void Queue::startWhatMay() {
    while (!line_.empty() && !isBarrierRunning_ && (running_ == 0 || !line_.front().isAlone)) {
        ++running_;
        isBarrierRunning_ = line_.front().isAlone;
        line_.front().start();
        line_.pop_front();
    }
}

void Queue::finish() {
    const std::lock_guard guard(mutex_);
    --running_;
    isBarrierRunning_ = false;
    startWhatMay();
}

Job borrowBlock(std::string_view caller, dispatch_block_t block) {
    return [&block = objectArgument<Block>(caller, "block", asBlock(block))] { callBlock(&block); };
}

Job keepBlock(std::string_view caller, dispatch_block_t block) {
    void* copy = _Block_copy(&objectArgument<Block>(caller, "block", asBlock(block)));
    return [copy = detail::adoptId(static_cast<id>(copy))] { callBlock(copy.get()); };
}

namespace {

// ---- The classes. There is one for each QueueKind, in its order, to print as a Mac does.

constinit objc_class queueClass{};
constinit objc_class queueMetaclass{};
constinit objc_class kindClasses[4]{};
constinit objc_class kindMetaclasses[4]{};

Queue* newQueue(QueueKind kind, std::string label) {
    Ref<Queue> queue = make<Queue>(kind, std::move(label));
    object_setClass(toId(queue), &kindClasses[static_cast<std::size_t>(kind)]);
    return queue.detach();
}

Queue& queueArgument(std::string_view caller, dispatch_queue_t queue) {
    return objectArgument<Queue>(caller, "queue", queue);
}

/// The caller does iterations too, so the loop ends even if no helper ever starts.
void applyInParallel(std::size_t iterations, dispatch_apply_block_t block) {
    struct Progress {  // Shared, since a helper may start when the loop is long over.
        std::atomic<std::size_t> next = 0;
        std::atomic<std::size_t> done = 0;
    };
    static const std::size_t processors = std::thread::hardware_concurrency();
    const auto progress = std::make_shared<Progress>();
    const Job work = [=, turn = innermost] {
        std::size_t done = 0;
        runWithin(turn, [&]() noexcept {
            for (std::size_t index = 0; (index = progress->next++) < iterations; ++done) {
                callBlock(block, index);
            }
        });
        progress->done += done;
        progress->done.notify_one();
    };
    const std::size_t threads = std::min(iterations, processors);
    for (std::size_t helper = 1; helper < threads; ++helper) {
        runOnWorker(work);
    }
    work();
    for (std::size_t seen = 0; (seen = progress->done) != iterations;) {
        progress->done.wait(seen);
    }
}

}  // namespace

void installQueueClasses() {
    BuiltinClass(OS_dispatch_objectClass, OS_dispatch_objectMetaclass, "OS_dispatch_object",
                 &NSObjectClass);
    BuiltinClass(queueClass, queueMetaclass, "OS_dispatch_queue", &OS_dispatch_objectClass)
        .instancesAre(detail::describeClass<Queue, Object>())
        .method("description", [](id self, SEL) {
            return autoreleased(makeString(fmt::format("<{}: {}>", object_getClassName(self),
                                                       reinterpret_cast<Queue*>(self)->label)));
        });
    const auto addKind = [](QueueKind kind, std::string_view name) {
        const auto index = static_cast<std::size_t>(kind);
        return BuiltinClass(kindClasses[index], kindMetaclasses[index], name, &queueClass);
    };
    addKind(QueueKind::Serial, "OS_dispatch_queue_serial");
    addKind(QueueKind::Concurrent, "OS_dispatch_queue_concurrent");
    for (BuiltinClass undying : {addKind(QueueKind::Global, "OS_dispatch_queue_global"),
                                 addKind(QueueKind::Main, "OS_dispatch_queue_main")}) {
        undying.method("retain", [](id self, SEL) { return self; }).method("release", [](id, SEL) {
        });
    }
}

}  // namespace miniobjc::runtime

using namespace miniobjc;
using namespace miniobjc::runtime;

void dispatch_retain(dispatch_object_t object) {
    objc_retain(static_cast<id>(object));
}

void dispatch_release(dispatch_object_t object) {
    objc_release(static_cast<id>(object));
}

dispatch_queue_t dispatch_queue_create(const char* label, dispatch_queue_attr_t attribute) {
    const QueueKind kind =
        attribute == DISPATCH_QUEUE_CONCURRENT ? QueueKind::Concurrent : QueueKind::Serial;
    return reinterpret_cast<dispatch_queue_t>(newQueue(kind, label != nullptr ? label : ""));
}

dispatch_queue_t dispatch_get_global_queue(intptr_t identifier, uintptr_t flags) {
    struct Global {
        intptr_t qos;
        intptr_t priority;
        Queue* queue;
    };
    const auto named = [](const std::string& name) {
        return newQueue(QueueKind::Global, "com.apple.root." + name + "-qos");
    };
    static const Global globals[] = {
        {QOS_CLASS_USER_INTERACTIVE, QOS_CLASS_USER_INTERACTIVE, named("user-interactive")},
        {QOS_CLASS_USER_INITIATED, DISPATCH_QUEUE_PRIORITY_HIGH, named("user-initiated")},
        {QOS_CLASS_DEFAULT, DISPATCH_QUEUE_PRIORITY_DEFAULT, named("default")},
        {QOS_CLASS_UTILITY, DISPATCH_QUEUE_PRIORITY_LOW, named("utility")},
        {QOS_CLASS_BACKGROUND, DISPATCH_QUEUE_PRIORITY_BACKGROUND, named("background")},
    };
    for (const Global& global : globals) {
        if (flags == 0 && (identifier == global.qos || identifier == global.priority)) {
            return reinterpret_cast<dispatch_queue_t>(global.queue);
        }
    }
    return nullptr;
}

dispatch_queue_t dispatch_get_main_queue() {
    static Queue* const queue = newQueue(QueueKind::Main, "com.apple.main-thread");
    return reinterpret_cast<dispatch_queue_t>(queue);
}

void dispatch_main() {
    if (!isMainThread() || innermost != nullptr) {
        fatal("dispatch_main must be called on the main thread, and not from a queue's task");
    }
    serveMainThread();
}

const char* dispatch_queue_get_label(dispatch_queue_t queue) {
    if (queue != DISPATCH_CURRENT_QUEUE_LABEL) {
        return reinterpret_cast<Queue*>(queue)->label.c_str();
    }
    if (innermost != nullptr) {
        return innermost->queue->label.c_str();
    }
    return dispatch_queue_get_label(isMainThread() ? dispatch_get_main_queue()
                                                   : dispatch_get_global_queue(0, 0));
}

void dispatch_async(dispatch_queue_t queue, dispatch_block_t block) {
    const std::string_view caller = __func__;
    reportingErrors([&] { queueArgument(caller, queue).async(keepBlock(caller, block)); });
}

void dispatch_barrier_async(dispatch_queue_t queue, dispatch_block_t block) {
    const std::string_view caller = __func__;
    reportingErrors(
        [&] { queueArgument(caller, queue).async(keepBlock(caller, block), TaskKind::Barrier); });
}

void dispatch_sync(dispatch_queue_t queue, dispatch_block_t block) {
    const std::string_view caller = __func__;
    reportingErrors([&] { queueArgument(caller, queue).sync(caller, borrowBlock(caller, block)); });
}

void dispatch_barrier_sync(dispatch_queue_t queue, dispatch_block_t block) {
    const std::string_view caller = __func__;
    reportingErrors([&] {
        queueArgument(caller, queue).sync(caller, borrowBlock(caller, block), TaskKind::Barrier);
    });
}

void dispatch_after(dispatch_time_t when, dispatch_queue_t queue, dispatch_block_t block) {
    const std::string_view caller = __func__;
    reportingErrors([&] {
        const Ref<Queue> target(&queueArgument(caller, queue));
        Job job = keepBlock(caller, block);
        if (when == DISPATCH_TIME_NOW) {
            target->async(std::move(job));
        } else if (when != DISPATCH_TIME_FOREVER) {
            runAt(when,
                  [target, job = std::move(job)]() mutable { target->async(std::move(job)); });
        }
    });
}

void dispatch_apply(size_t iterations, dispatch_queue_t queue, dispatch_apply_block_t block) {
    const std::string_view caller = __func__;
    reportingErrors([&] {
        requireNonNull(block, "dispatch_apply: the block");
        Queue& target = queueArgument(
            caller, queue != DISPATCH_APPLY_AUTO ? queue : dispatch_get_global_queue(0, 0));
        if (iterations == 0) {
            return;
        }
        target.sync(caller, [&] {
            if (!target.isSerial()) {
                applyInParallel(iterations, block);
                return;
            }
            for (std::size_t index = 0; index < iterations; ++index) {
                callBlock(block, index);
            }
        });
    });
}
