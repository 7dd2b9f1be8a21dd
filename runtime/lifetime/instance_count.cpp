#include "lifetime/instance_count.hpp"

#include <boost/intrusive/list.hpp>

#include <atomic>
#include <bit>
#include <new>
#include <vector>

#include "base/startup.hpp"
#include "classes/objc_class.hpp"

namespace miniobjc::runtime {
namespace {

/// Only its own thread writes to it, and resizes it only under the lock.
struct ThreadTally : boost::intrusive::list_base_hook<> {
    std::vector<std::atomic<std::ptrdiff_t>> bySlot;
};

struct Counts {
    boost::intrusive::list<ThreadTally> tallies;
    std::vector<std::ptrdiff_t> shared;  // By slot: from threads that have exited, or lack memory.
    std::vector<std::size_t> freeSlots;

    std::ptrdiff_t total(std::size_t slot) const noexcept {
        std::ptrdiff_t sum = shared[slot];
        for (const ThreadTally& tally : tallies) {
            sum += slot < tally.bySlot.size() ? tally.bySlot[slot].load() : 0;
        }
        return sum;
    }

    void absorb(ThreadTally& tally) noexcept {
        for (std::size_t slot = 0; slot < std::min(tally.bySlot.size(), shared.size()); ++slot) {
            shared[slot] += tally.bySlot[slot].exchange(0);
        }
    }
};

Guarded<Counts>& counts() {
    static auto& counts = *new Guarded<Counts>(LockRank::InstanceCounts);
    return counts;
}

constinit thread_local ThreadTally* ownTally = nullptr;
constinit thread_local bool isThreadExiting = false;

void retireOwnTally(void* /*value*/) {
    const auto locked = counts().lock();
    locked->absorb(*ownTally);
    locked->tallies.erase(locked->tallies.iterator_to(*ownTally));
    delete std::exchange(ownTally, nullptr);
    ownCounts = {};
    isThreadExiting = true;
}

void growOwnTally(Counts& counts) {
    if (ownTally == nullptr) {
        static const pthread_key_t key = makeThreadExitKey(retireOwnTally);
        ownTally = new ThreadTally;
        counts.tallies.push_back(*ownTally);
        pthread_setspecific(key, ownTally);
    }
    counts.absorb(*ownTally);
    ownTally->bySlot = std::vector<std::atomic<std::ptrdiff_t>>(2 * counts.shared.size());
    ownCounts = ownTally->bySlot;
}

}  // namespace

std::size_t allocateCountSlot() {
    const auto locked = counts().lock();
    if (locked->freeSlots.empty()) {
        // Room for every slot, so that freeing one cannot fail.
        locked->freeSlots.reserve(std::bit_ceil(locked->shared.size() + 1));
        locked->shared.push_back(0);
        return locked->shared.size() - 1;
    }
    const std::size_t slot = locked->freeSlots.back();
    locked->freeSlots.pop_back();
    return slot;
}

void freeCountSlot(std::size_t slot) noexcept {
    const auto locked = counts().lock();
    locked->shared[slot] -= locked->total(slot);
    locked->freeSlots.push_back(slot);
}

void countInNewSlot(std::size_t slot, std::ptrdiff_t change) noexcept {
    const auto locked = counts().lock();
    locked->shared[slot] += change;
    try {
        if (!isThreadExiting) {
            growOwnTally(*locked);
        }
    } catch (const std::bad_alloc&) {
        // The shared counts serve as well, only more slowly.
    }
}

std::ptrdiff_t instanceCount(Class cls) noexcept {
    return counts().lock()->total(cls->data->countSlot);
}

}  // namespace miniobjc::runtime
