// Apple's older atomic operations. Each is a full barrier, with or without the word in its name.
#pragma once

#include <objc/objc.h>

/// Any thread may unlock it. A waiter sleeps after a short spin.
typedef int32_t OSSpinLock;
#define OS_SPINLOCK_INIT 0

OBJC_EXPORT void OSSpinLockLock(volatile OSSpinLock* lock);
OBJC_EXPORT bool OSSpinLockTry(volatile OSSpinLock* lock);
OBJC_EXPORT void OSSpinLockUnlock(volatile OSSpinLock* lock);

static inline void OSMemoryBarrier(void) {
    __sync_synchronize();
}

#define MINIOBJC_ATOMIC(Result, Name, parameters, result)     \
    static inline Result OSAtomic##Name parameters {          \
        return (Result)result;                                \
    }                                                         \
    static inline Result OSAtomic##Name##Barrier parameters { \
        return (Result)result;                                \
    }

// These give the new value.
#define MINIOBJC_ATOMIC_SUMS(bits, T)                                                            \
    MINIOBJC_ATOMIC(T, Add##bits, (T amount, volatile T * at), __sync_add_and_fetch(at, amount)) \
    MINIOBJC_ATOMIC(T, Increment##bits, (volatile T * at), __sync_add_and_fetch(at, 1))          \
    MINIOBJC_ATOMIC(T, Decrement##bits, (volatile T * at), __sync_sub_and_fetch(at, 1))
MINIOBJC_ATOMIC_SUMS(32, int32_t)
MINIOBJC_ATOMIC_SUMS(64, int64_t)

// So do these, but those with Orig in their names give the old one.
#define MINIOBJC_ATOMIC_MASKS(Name, op)                                             \
    MINIOBJC_ATOMIC(int32_t, Name##32, (uint32_t mask, volatile uint32_t * at),     \
                    __sync_##op##_and_fetch(at, mask))                              \
    MINIOBJC_ATOMIC(int32_t, Name##32Orig, (uint32_t mask, volatile uint32_t * at), \
                    __sync_fetch_and_##op(at, mask))
// clang-format off
MINIOBJC_ATOMIC_MASKS(Or, or)
MINIOBJC_ATOMIC_MASKS(And, and)
MINIOBJC_ATOMIC_MASKS(Xor, xor)
// clang-format on

#define MINIOBJC_ATOMIC_SWAP(Name, T)                                             \
    MINIOBJC_ATOMIC(bool, CompareAndSwap##Name, (T old, T next, T volatile * at), \
                    __sync_bool_compare_and_swap(at, old, next))
MINIOBJC_ATOMIC_SWAP(32, int32_t)
MINIOBJC_ATOMIC_SWAP(64, int64_t)
MINIOBJC_ATOMIC_SWAP(Int, int)
MINIOBJC_ATOMIC_SWAP(Long, long)
MINIOBJC_ATOMIC_SWAP(Ptr, void*)

/// A stack, whose elements each have a pointer at `offset` for it to use.
typedef volatile struct {
    void* opaque1;
    OSSpinLock opaque2;
} OSQueueHead;
#define OS_ATOMIC_QUEUE_INIT \
    { NULL, 0 }

OBJC_EXPORT void OSAtomicEnqueue(OSQueueHead* stack, void* element, size_t offset);
OBJC_EXPORT void* OSAtomicDequeue(OSQueueHead* stack, size_t offset);
