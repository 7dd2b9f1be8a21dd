// The locks of @synchronized. An object has one only while some thread holds it or waits for it.
#include <memory>
#include <mutex>

#include <objc/objc-sync.h>

#include "core/base/errors.hpp"
#include "core/base/hash_map.hpp"
#include "core/base/lock.hpp"
#include "core/base/process.hpp"
#include "core/base/striped_map.hpp"
#include "core/startup.hpp"

using namespace miniobjc::runtime;

namespace {

struct SyncRecord {
    std::mutex mutex;  // A user may hold it for long, so it is one that sleeps properly.
    // Locking: the stripe's.
    std::size_t threads = 0;  // The owner and the waiters.
    ThreadId owner = nullptr;
    std::size_t depth = 0;
};

using SyncTable = Guarded<HashMap<std::uintptr_t, SyncRecord>>;

StripedMap<SyncTable>& tables() {
    static Undying<StripedMap<SyncTable>> tables;
    return *tables;
}

SyncTable& tableOf(id object) {
    return tables()[object];
}

/// Its address is the owner of a lock whose thread was left behind by a fork.
constexpr char lostThread = 0;

void forgetOtherThreads(SyncTable& stripe) {
    for (const auto table = stripe.lock(); auto& entry : *table) {
        SyncRecord& record = entry.value;
        record.threads = record.owner != nullptr ? 1 : 0;
        if (record.owner == nullptr) {
            std::construct_at(&record.mutex);  // A waiter may just have got it.
        } else if (record.owner != currentThread()) {
            record.owner = &lostThread;
        }
    }
}

}  // namespace

void miniobjc::runtime::forgetSyncOwnersAtFork() {
    // Asking for the tables beforehand waits for a thread that is just building them.
    onFork([] { tables(); }, nullptr, [] { tables().forEach(forgetOtherThreads); });
}

int objc_sync_enter(id object) {
    if (object == nil) {
        return OBJC_SYNC_SUCCESS;
    }
    SyncRecord* record = nullptr;
    {
        const auto table = tableOf(object).lock();
        record = &(*table)[disguise(object)];
        if (record->owner == currentThread()) {
            ++record->depth;
            return OBJC_SYNC_SUCCESS;
        }
        if (record->owner == &lostThread) {
            fatal("@synchronized({}) was held by another thread when fork() was called",
                  static_cast<void*>(object));
        }
        ++record->threads;
    }
    record->mutex.lock();

    const auto table = tableOf(object).lock();
    record->owner = currentThread();
    record->depth = 1;
    return OBJC_SYNC_SUCCESS;
}

int objc_sync_exit(id object) {
    if (object == nil) {
        return OBJC_SYNC_SUCCESS;
    }
    const auto table = tableOf(object).lock();
    SyncRecord* record = table->find(disguise(object));
    if (record == nullptr || record->owner != currentThread()) {
        return OBJC_SYNC_NOT_OWNING_THREAD_ERROR;
    }
    if (--record->depth == 0) {
        record->owner = nullptr;
        record->mutex.unlock();
        if (--record->threads == 0) {
            table->take(disguise(object));
        }
    }
    return OBJC_SYNC_SUCCESS;
}
