// Dispatch's clock, and the one thread that rings its alarms and keeps watch over the pools.
#pragma once

#include <functional>
#include <utility>

#include <dispatch/dispatch.h>

namespace miniobjc::runtime {

dispatch_time_t now() noexcept;

/// When it rings, and how many were set before it.
using Alarm = std::pair<dispatch_time_t, std::size_t>;

/// Alarms ring in order, on one thread, so `ring` must be brief.
Alarm setAlarm(dispatch_time_t when, std::function<void()> ring);
/// Does nothing if it has rung, or is ringing.
void cancelAlarm(Alarm alarm) noexcept;

/// Has Pool::lookAtAll called until it sees no need. False if there is no thread to do that.
bool watchPools() noexcept;

struct Tally {
    long present;
    std::size_t ever;
};
Tally tallyAlarms() noexcept;

}  // namespace miniobjc::runtime
