#include "observing/observer_index.hpp"

namespace miniobjc::runtime {

void ObserverIndex::add(ObjectObserver& observer) noexcept {
    byPath_.insert(observer);
    byContext_.insert(observer);
}

void ObserverIndex::remove(ObjectObserver& observer) noexcept {
    byPath_.erase(byPath_.iterator_to(observer));
    byContext_.erase(byContext_.iterator_to(observer));
}

Registration* ObserverIndex::newest(id observer, const Key& path,
                                    std::optional<void*> context) noexcept {
    const auto lastOf = [&](auto& tree, auto... rest) -> Registration* {
        auto found = tree.upper_bound({disguise(observer), path.address(), rest..., UINT64_MAX});
        const bool isMatch = found != tree.begin() && (--found)->address == disguise(observer) &&
                             found->registration.path == path &&
                             context.value_or(found->context) == found->context;
        return isMatch ? &found->registration : nullptr;
    };
    return context ? lastOf(byContext_, *context) : lastOf(byPath_);
}

std::vector<RegistrationRef> ObserverIndex::findDeadIfDue() {
    std::vector<RegistrationRef> dead;
    if (byPath_.size() >= dueAtSize_) {
        for (const ObjectObserver& each : byPath_) {
            if (each.hasDied()) {
                dead.emplace_back(&each.registration);
            }
        }
        dueAtSize_ = std::max(few, 2 * (byPath_.size() - dead.size()));
    }
    return dead;
}

}  // namespace miniobjc::runtime
