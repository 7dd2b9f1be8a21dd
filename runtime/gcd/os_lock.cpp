// Apple's two locks of one word, which are both dispatch's Mutex.
#include <libkern/OSAtomic.h>
#include <os/lock.h>

#include "core/base/errors.hpp"
#include "gcd/futex.hpp"

using namespace miniobjc::runtime;

static_assert(sizeof(Mutex) == sizeof(os_unfair_lock) && sizeof(Mutex) == sizeof(OSSpinLock));

static Mutex& mutexAt(const volatile void* lock) noexcept {
    return *static_cast<Mutex*>(const_cast<void*>(lock));
}

void os_unfair_lock_lock(os_unfair_lock_t lock) {
    if (mutexAt(lock).isHeldByThisThread()) {
        fatal("os_unfair_lock_lock: this thread holds the lock already, so this is a deadlock");
    }
    mutexAt(lock).lock();
}

bool os_unfair_lock_trylock(os_unfair_lock_t lock) {
    return mutexAt(lock).tryLock();
}

void os_unfair_lock_unlock(os_unfair_lock_t lock) {
    if (!mutexAt(lock).isHeldByThisThread()) {
        fatal("os_unfair_lock_unlock: this thread does not hold the lock");
    }
    mutexAt(lock).unlock();
}

void os_unfair_lock_assert_owner(const os_unfair_lock* lock) {
    if (!mutexAt(lock).isHeldByThisThread()) {
        fatal("os_unfair_lock_assert_owner: this thread does not hold the lock");
    }
}

void os_unfair_lock_assert_not_owner(const os_unfair_lock* lock) {
    if (mutexAt(lock).isHeldByThisThread()) {
        fatal("os_unfair_lock_assert_not_owner: this thread holds the lock");
    }
}

void OSSpinLockLock(volatile OSSpinLock* lock) {
    mutexAt(lock).lock();
}

bool OSSpinLockTry(volatile OSSpinLock* lock) {
    return mutexAt(lock).tryLock();
}

void OSSpinLockUnlock(volatile OSSpinLock* lock) {
    mutexAt(lock).unlock();
}

static void*& linkIn(void* element, size_t offset) noexcept {
    return *reinterpret_cast<void**>(static_cast<char*>(element) + offset);
}

void OSAtomicEnqueue(OSQueueHead* stack, void* element, size_t offset) {
    OSSpinLockLock(&stack->opaque2);
    linkIn(element, offset) = stack->opaque1;
    stack->opaque1 = element;
    OSSpinLockUnlock(&stack->opaque2);
}

void* OSAtomicDequeue(OSQueueHead* stack, size_t offset) {
    OSSpinLockLock(&stack->opaque2);
    void* element = stack->opaque1;
    if (element != nullptr) {
        stack->opaque1 = linkIn(element, offset);
    }
    OSSpinLockUnlock(&stack->opaque2);
    return element;
}
