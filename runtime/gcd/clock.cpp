#include "gcd/clock.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <map>

#include <miniobjc/scopes.hpp>

#include "core/base/process.hpp"
#include "gcd/workers.hpp"

namespace miniobjc::runtime {
namespace {

constexpr dispatch_time_t never = DISPATCH_TIME_FOREVER;
constexpr dispatch_time_t shortestPause = NSEC_PER_MSEC;
constexpr dispatch_time_t longestPause = 16 * NSEC_PER_MSEC;

/// Locking: a pool's mutex and a source's come before this one's.
struct Clock {
    /// Gives 0, or the reason why there is no thread.
    int rouse() noexcept {
        changed.notifyOne();
        const auto body = [](void* clock) -> void* {
            static_cast<Clock*>(clock)->run();
            return nullptr;
        };
        const int error = hasThread ? 0 : startThread(body, this);
        hasThread = error == 0;
        return error;
    }

    dispatch_time_t nextAlarm() const noexcept {
        return alarms.empty() ? never : alarms.begin()->first.first;
    }

    void run() {
        std::unique_lock lock(mutex);
        while (true) {
            const dispatch_time_t next = std::min(nextAlarm(), nextLook);
            const dispatch_time_t time = now();
            if (nextLook <= time) {
                look(lock);
            } else if (next <= time) {
                ring(lock);
            } else if (!changed.wait(mutex, next != never ? next : time + retireAfter) &&
                       alarms.empty() && nextLook == never) {
                hasThread = false;
                return;
            }
        }
    }

    void ring(std::unique_lock<Mutex>& lock) {
        auto alarm = alarms.extract(alarms.begin());
        isRinging = true;
        lock.unlock();
        {
            const AutoreleasePool pool;
            alarm.mapped()();
            alarm = {};
        }
        lock.lock();
        isRinging = false;
    }

    void look(std::unique_lock<Mutex>& lock) {
        nextLook = never;
        lock.unlock();
        const Pool::Need need = Pool::lookAtAll();
        lock.lock();
        pause = need == Pool::Need::LookAgain ? std::min(2 * pause, longestPause) : shortestPause;
        if (need != Pool::Need::None) {
            nextLook = std::min(nextLook, now() + pause);
        }
    }

    Mutex mutex;
    Condition changed;
    std::map<Alarm, std::function<void()>> alarms;
    std::size_t alarmsSet = 0;
    dispatch_time_t nextLook = never;
    dispatch_time_t pause = shortestPause;
    bool isRinging = false;
    bool hasThread = false;
};

Clock& theClock() noexcept {
    static Undying<Clock> clock;
    return *clock;
}

}  // namespace

dispatch_time_t now() noexcept {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Alarm setAlarm(dispatch_time_t when, std::function<void()> ring) {
    requireThreads();
    Clock& clock = theClock();
    const std::lock_guard guard(clock.mutex);
    const bool isNext = when < clock.nextAlarm();
    const Alarm alarm{when, ++clock.alarmsSet};
    clock.alarms.emplace(alarm, std::move(ring));
    if (const int error = isNext ? clock.rouse() : 0) {
        fatal("dispatch cannot start a thread: {}", std::strerror(error));
    }
    return alarm;
}

void cancelAlarm(Alarm alarm) noexcept {
    Clock& clock = theClock();
    std::unique_lock lock(clock.mutex);
    const auto cancelled = clock.alarms.extract(alarm);
    if (cancelled && clock.alarms.empty()) {
        clock.changed.notifyOne();  // So that it retires.
    }
    lock.unlock();
}

bool watchPools() noexcept {
    Clock& clock = theClock();
    const std::lock_guard guard(clock.mutex);
    clock.nextLook = std::min(clock.nextLook, now() + shortestPause);
    return clock.rouse() == 0;
}

Tally tallyAlarms() noexcept {
    Clock& clock = theClock();
    const std::lock_guard guard(clock.mutex);
    return {static_cast<long>(clock.alarms.size()) + (clock.isRinging ? 1 : 0), clock.alarmsSet};
}

}  // namespace miniobjc::runtime

dispatch_time_t dispatch_time(dispatch_time_t when, int64_t nanosecondsLater) {
    if (when == DISPATCH_TIME_NOW || when == DISPATCH_WALLTIME_NOW) {
        when = miniobjc::runtime::now();
    }
    int64_t sum = 0;
    if (when > INT64_MAX || __builtin_add_overflow(when, nanosecondsLater, &sum)) {
        return DISPATCH_TIME_FOREVER;
    }
    return std::max<int64_t>(sum, 1);  // Long past, whereas 0 would mean now.
}

dispatch_time_t dispatch_walltime(const timespec* when, int64_t nanosecondsLater) {
    if (when == nullptr) {
        return dispatch_time(DISPATCH_TIME_NOW, nanosecondsLater);
    }
    timespec wall{};
    clock_gettime(CLOCK_REALTIME, &wall);
    __extension__ using Wide = __int128;
    const Wide delay = (Wide{when->tv_sec} - wall.tv_sec) * Wide{NSEC_PER_SEC} + when->tv_nsec -
                       wall.tv_nsec + nanosecondsLater;
    return dispatch_time(DISPATCH_TIME_NOW, std::clamp<Wide>(delay, INT64_MIN, INT64_MAX));
}
