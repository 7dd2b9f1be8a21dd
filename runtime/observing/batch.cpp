#include "observing/batch.hpp"

#include "core/base/trace.hpp"

namespace miniobjc::runtime {
namespace {

/// It looks afresh, because a registration made since the will phase has followed the old link.
void moveWatches(ObservedObject& observed, id object, Key key) {
    const std::shared_ptr<Audience> audience = observed.audienceOf(key);
    for (const Watcher& watcher :
         audience != nullptr ? audience->watchers : std::span<const Watcher>()) {
        if (const Ref<Object> root =
                watcher.role.isLink ? watcher.registration->root(object) : nullptr) {
            reportingErrors([&] { watcher.registration->rewatch(toId(root)); });
        }
    }
}

}  // namespace

Batch::Batch(ObservedObject& observed, std::shared_ptr<Audience> audience, id object, Key key,
             const Edit& edit)
    : observed_(observed), key_(key), audience_(std::move(audience)) {
    const TraceScope scope(
        {.kind = Trace::WillChange, .object = object, .selector = key.forTrace()});
    const std::size_t count = audience_ != nullptr ? audience_->watchers.size() : 0;
    if (count > 1) {
        several_ = std::make_unique<Notification[]>(count);
    }
    notifications_ = {count > 1 ? several_.get() : &only_, count};
    for (std::size_t index = 0; index < count; ++index) {
        notifications_[index].begin(audience_->watchers[index], object, edit);
    }
}

Batch::Batch(ObservedObject& observed, std::shared_ptr<Audience> audience, Key key,
             const void* oldValue)
    : observed_(observed), key_(key), audience_(std::move(audience)), notifications_(&only_, 1) {
    only_.beginWith(audience_->watchers.front(), oldValue);
}

Batch::~Batch() = default;  // Out of line, or each notifying setter would have a copy.

void Batch::deliver(id object) {
    const TraceScope scope(
        {.kind = Trace::DidChange, .object = object, .selector = key_.forTrace()});
    if (observed_.hasLinks()) {
        moveWatches(observed_, object, key_);  // All before any call, since a call may throw.
    }
    std::for_each(notifications_.rbegin(), notifications_.rend(),
                  [&](Notification& each) { each.finish(object); });
}

}  // namespace miniobjc::runtime
