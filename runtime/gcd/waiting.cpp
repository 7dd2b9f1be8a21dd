// Dispatch's ways to wait for another thread: groups, semaphores and dispatch_once.

#include <atomic>

#include <miniobjc/scopes.hpp>

#include "compiled/startup.hpp"
#include "gcd/queue.hpp"

namespace miniobjc::runtime {
namespace {

constexpr intptr_t timedOut = 49;  // Mach's KERN_OPERATION_TIMED_OUT, which a Mac returns.

class Group : public Object {
public:
    void enter() {
        const std::lock_guard guard(mutex_);
        if (members_++ == 0) {
            whileOccupied_ = this;
        }
    }

    void leave() {
        Ref<Object> self;  // Released after the mutex, which may go with it.
        const std::lock_guard guard(mutex_);
        if (members_ == 0) {
            refuse(ErrorKind::InvalidArgument,
                   "dispatch_group_leave: unbalanced call; nothing has entered the group");
        }
        if (--members_ == 0) {
            self = std::move(whileOccupied_);
            ++timesEmptied_;
            emptied_.notify_all();
            submitNotifications();
        }
    }

    void notify(Queue& queue, Job job) {
        const std::lock_guard guard(mutex_);
        notifications_.push_back({&queue, std::move(job)});
        if (members_ == 0) {
            submitNotifications();
        }
    }

    bool wait(dispatch_time_t deadline) {
        std::unique_lock lock(mutex_);
        // By the time that we wake, the group may have filled again.
        return waitUntil(emptied_, lock, deadline, [&, before = timesEmptied_] {
            return members_ == 0 || timesEmptied_ != before;
        });
    }

private:
    struct Notification {
        Ref<Queue> queue;
        Job job;
    };

    void submitNotifications() {
        for (Notification& notification : notifications_) {
            notification.queue->async(std::move(notification.job));
        }
        notifications_.clear();
    }

    std::mutex mutex_;
    std::condition_variable emptied_;
    std::size_t members_ = 0;
    std::size_t timesEmptied_ = 0;
    std::vector<Notification> notifications_;
    Ref<Object> whileOccupied_;  // Itself: its owner may let go before the work is done.
};

class Semaphore : public Object {
public:
    explicit Semaphore(std::size_t value) : value_(value) {}

    bool wait(dispatch_time_t deadline) {
        std::unique_lock lock(mutex_);
        ++waiters_;
        const bool isTaken = waitUntil(signalled_, lock, deadline, [&] { return value_ > 0; });
        --waiters_;
        value_ -= isTaken ? 1 : 0;
        return isTaken;
    }

    bool signal() {
        const std::lock_guard guard(mutex_);
        signalled_.notify_one();
        return ++value_ <= waiters_;
    }

private:
    std::mutex mutex_;
    std::condition_variable signalled_;
    std::size_t value_;
    std::size_t waiters_ = 0;
};

Group& groupArgument(std::string_view caller, dispatch_group_t group) {
    return objectArgument<Group>(caller, "group", group);
}

/// A predicate holds one of these two, or else the thread that is running its block.
constexpr dispatch_once_t notBegun = 0;
constexpr dispatch_once_t done = -1;

void runOnce(std::atomic_ref<dispatch_once_t> state, const Job& job) {
    const auto thisThread = reinterpret_cast<dispatch_once_t>(currentThread());
    for (dispatch_once_t seen = notBegun; !state.compare_exchange_strong(seen, thisThread);
         seen = notBegun) {
        if (seen == done) {
            return;
        }
        if (seen == thisThread) {
            fatal(
                "dispatch_once called from inside its own block. This is a deadlock: the inner "
                "call waits for the block to end. Does a shared instance's init ask for it?");
        }
        state.wait(seen);
    }
    const auto become = [&](dispatch_once_t next) {
        state = next;
        state.notify_all();
    };
    withRollback(job, [&] { become(notBegun); });
    become(done);
}

}  // namespace

void installWaitingClasses() {
    static constinit objc_class group{};
    static constinit objc_class groupMetaclass{};
    BuiltinClass(group, groupMetaclass, "OS_dispatch_group", &OS_dispatch_objectClass)
        .instancesAre(detail::describeClass<Group, Object>());

    static constinit objc_class semaphore{};
    static constinit objc_class semaphoreMetaclass{};
    BuiltinClass(semaphore, semaphoreMetaclass, "OS_dispatch_semaphore", &OS_dispatch_objectClass)
        .instancesAre(detail::describeClass<Semaphore, Object>());
}

}  // namespace miniobjc::runtime

using namespace miniobjc;
using namespace miniobjc::runtime;

void dispatch_once(dispatch_once_t* predicate, dispatch_block_t block) {
    reportingErrors([&] {
        requireNonNull(predicate, "dispatch_once: the predicate");
        if (const std::atomic_ref state(*predicate); state.load() != done) {
            runOnce(state, borrowBlock("dispatch_once", block));
        }
    });
}

dispatch_group_t dispatch_group_create() {
    return reinterpret_cast<dispatch_group_t>(make<Group>().detach());
}

void dispatch_group_enter(dispatch_group_t group) {
    reportingErrors([&] { groupArgument("dispatch_group_enter", group).enter(); });
}

void dispatch_group_leave(dispatch_group_t group) {
    reportingErrors([&] { groupArgument("dispatch_group_leave", group).leave(); });
}

void dispatch_group_async(dispatch_group_t group, dispatch_queue_t queue, dispatch_block_t block) {
    const std::string_view caller = __func__;
    reportingErrors([&] {
        Group& joined = groupArgument(caller, group);
        Queue& target = objectArgument<Queue>(caller, "queue", queue);
        Job job = keepBlock(caller, block);
        joined.enter();
        target.async([group, job = std::move(job)]() mutable {
            {  // Whoever waits for the group finds the task's objects gone.
                const AutoreleasePool pool;
                std::exchange(job, nullptr)();
            }
            dispatch_group_leave(group);
        });
    });
}

void dispatch_group_notify(dispatch_group_t group, dispatch_queue_t queue, dispatch_block_t block) {
    const std::string_view caller = __func__;
    reportingErrors([&] {
        groupArgument(caller, group)
            .notify(objectArgument<Queue>(caller, "queue", queue), keepBlock(caller, block));
    });
}

intptr_t dispatch_group_wait(dispatch_group_t group, dispatch_time_t timeout) {
    return reportingErrors(
        [&] { return groupArgument("dispatch_group_wait", group).wait(timeout) ? 0 : timedOut; });
}

dispatch_semaphore_t dispatch_semaphore_create(intptr_t value) {
    return value >= 0 ? reinterpret_cast<dispatch_semaphore_t>(make<Semaphore>(value).detach())
                      : nullptr;
}

intptr_t dispatch_semaphore_wait(dispatch_semaphore_t semaphore, dispatch_time_t timeout) {
    return reportingErrors([&] {
        auto& gate = objectArgument<Semaphore>("dispatch_semaphore_wait", "semaphore", semaphore);
        return gate.wait(timeout) ? 0 : timedOut;
    });
}

intptr_t dispatch_semaphore_signal(dispatch_semaphore_t semaphore) {
    return reportingErrors([&] {
        auto& gate = objectArgument<Semaphore>("dispatch_semaphore_signal", "semaphore", semaphore);
        return gate.signal() ? 1 : 0;
    });
}
