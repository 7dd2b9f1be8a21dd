#include "observing/batch.hpp"

#include "core/base/trace.hpp"
#include "observing/observed_object.hpp"

namespace miniobjc::runtime {

void moveWatches(const Audience& audience, id object, bool onlyOfLinks) {
    for (const auto& [registration, role, isOnRoot] : audience.watchers) {
        Registration& moving = *registration;
        if (onlyOfLinks && !role.isLink) {
            continue;
        }
        if (const Ref<Object> root = isOnRoot ? retained(object) : moving.root()) {
            reportingErrors([&] { moving.rewatch(toId(root)); });
        }
    }
}

Batch::Batch(const Hearers& hearers, id object, const Edit& edit) : hearers_(hearers) {
    const TraceScope scope(
        {.kind = Trace::WillChange, .object = object, .selector = hearers.key.forTrace()});
    const std::size_t count = hearers.audience.watchers.size();
    if (count > 1) {
        several_ = std::make_unique_for_overwrite<Notification[]>(count);
    }
    notifications_ = {count > 1 ? several_.get() : &only_, count};
    for (std::size_t index = 0; index < count; ++index) {
        notifications_[index].begin(hearers.audience.watchers[index], object, edit);
    }
}

Batch::Batch(const Hearers& hearers, const void* oldValue)
    : hearers_(hearers), notifications_(&only_, 1) {
    only_.beginWith(hearers.audience.watchers.front(), oldValue);
}

OpenBatch::OpenBatch(Hearers hearers, id object, Edit edit)
    : hearers(std::move(hearers)), edit(std::move(edit)), batch(this->hearers, object, this->edit) {
    for (const Notification& each : batch.notifications()) {
        if (const auto* type = each.typeOfOldValue(); type != nullptr && isInModule(type)) {
            uses.emplace_front().begin(type, [&] {
                return "a willChange of '" + nameOf(this->hearers.key) + "' has had no didChange";
            });
        }
    }
}

void Batch::deliver(id object) {
    const TraceScope scope(
        {.kind = Trace::DidChange, .object = object, .selector = hearers_.key.forTrace()});
    // All move before any call, since a call may throw. A registration that was made since the will
    // phase has followed the old link, and must move too.
    if (!hearers_.audience.isCurrent()) {
        moveWatches(hearers_.observed->audienceOf(hearers_.key), object, true);
    } else if (hearers_.audience.hasLinks) {
        moveWatches(hearers_.audience, object, true);
    }
    std::for_each(notifications_.rbegin(), notifications_.rend(),
                  [&](Notification& each) { each.finish(object); });
}

}  // namespace miniobjc::runtime
