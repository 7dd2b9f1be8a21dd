// The everyday part of Grand Central Dispatch. Link with miniobjc-clang.
//
// Queues, groups and semaphores are Objective-C objects. ARC counts them; other code balances each
// `create` with dispatch_release. Every function may be called from any thread.
#pragma once

#include <objc/objc.h>

#ifdef __OBJC__
#import <objc/NSObject.h>

@protocol OS_dispatch_object <NSObject>
@end
@protocol OS_dispatch_queue <OS_dispatch_object>
@end
@protocol OS_dispatch_group <OS_dispatch_object>
@end
@protocol OS_dispatch_semaphore <OS_dispatch_object>
@end
typedef NSObject<OS_dispatch_object>* dispatch_object_t;
typedef NSObject<OS_dispatch_queue>* dispatch_queue_t;
typedef NSObject<OS_dispatch_group>* dispatch_group_t;
typedef NSObject<OS_dispatch_semaphore>* dispatch_semaphore_t;
#else
typedef void* dispatch_object_t;
typedef struct dispatch_queue_s* dispatch_queue_t;
typedef struct dispatch_group_s* dispatch_group_t;
typedef struct dispatch_semaphore_s* dispatch_semaphore_t;
#endif

#ifdef __BLOCKS__
typedef void (^dispatch_block_t)(void);
typedef void (^dispatch_apply_block_t)(size_t iteration);
#define DISPATCH_NOESCAPE __attribute__((noescape))
#else  // A compiler without blocks can still pass one on.
typedef const void* dispatch_block_t;
typedef const void* dispatch_apply_block_t;
#define DISPATCH_NOESCAPE
#endif

OBJC_EXPORT void dispatch_retain(dispatch_object_t object) OBJC_ARC_UNAVAILABLE;
OBJC_EXPORT void dispatch_release(dispatch_object_t object) OBJC_ARC_UNAVAILABLE;

// ---- Time

/// Nanoseconds on a clock that never goes back.
typedef uint64_t dispatch_time_t;
#define DISPATCH_TIME_NOW 0ull
#define DISPATCH_TIME_FOREVER (~0ull)

#define NSEC_PER_SEC 1000000000ull
#define NSEC_PER_MSEC 1000000ull
#define NSEC_PER_USEC 1000ull
#define USEC_PER_SEC 1000000ull
#define MSEC_PER_SEC 1000ull

OBJC_EXPORT dispatch_time_t dispatch_time(dispatch_time_t when, int64_t nanosecondsLater);

// ---- Queues

/// A class or a priority chooses among the global queues, but all of them run alike.
typedef unsigned int qos_class_t;
typedef qos_class_t dispatch_qos_class_t;
enum {
    QOS_CLASS_USER_INTERACTIVE = 0x21,
    QOS_CLASS_USER_INITIATED = 0x19,
    QOS_CLASS_DEFAULT = 0x15,
    QOS_CLASS_UTILITY = 0x11,
    QOS_CLASS_BACKGROUND = 0x09,
    QOS_CLASS_UNSPECIFIED = 0x00
};

typedef long dispatch_queue_priority_t;
#define DISPATCH_QUEUE_PRIORITY_HIGH 2
#define DISPATCH_QUEUE_PRIORITY_DEFAULT 0
#define DISPATCH_QUEUE_PRIORITY_LOW (-2)
#define DISPATCH_QUEUE_PRIORITY_BACKGROUND INT16_MIN

typedef const struct dispatch_queue_attr_s* dispatch_queue_attr_t;
#define DISPATCH_QUEUE_SERIAL NULL
#define DISPATCH_QUEUE_CONCURRENT ((dispatch_queue_attr_t)1)

/// Copies `label`, which may be NULL. A queue lives at least until its last task has run.
OBJC_EXPORT dispatch_queue_t
dispatch_queue_create(const char* label, dispatch_queue_attr_t attribute) OBJC_RETURNS_RETAINED;
/// NULL unless `identifier` is a QOS class or a priority, and `flags` is 0.
OBJC_EXPORT dispatch_queue_t dispatch_get_global_queue(intptr_t identifier, uintptr_t flags);
/// Its tasks wait until the main thread calls dispatch_main.
OBJC_EXPORT dispatch_queue_t dispatch_get_main_queue(void);
/// Runs the main queue's tasks until one of them calls exit.
OBJC_EXPORT void dispatch_main(void) __attribute__((noreturn));

#define DISPATCH_CURRENT_QUEUE_LABEL NULL
OBJC_EXPORT const char* dispatch_queue_get_label(dispatch_queue_t queue);

// ---- Tasks

/// Runs a copy of `block` later, in an autorelease pool of its own.
OBJC_EXPORT void dispatch_async(dispatch_queue_t queue, dispatch_block_t block);
/// Waits its turn, then runs `block` on this thread, or for the main queue, on the main thread.
/// Fatal if the caller itself is what it would wait for.
OBJC_EXPORT void dispatch_sync(dispatch_queue_t queue, DISPATCH_NOESCAPE dispatch_block_t block);

/// A barrier runs alone on its queue. On a global queue it is an ordinary task.
OBJC_EXPORT void dispatch_barrier_async(dispatch_queue_t queue, dispatch_block_t block);
OBJC_EXPORT void dispatch_barrier_sync(dispatch_queue_t queue,
                                       DISPATCH_NOESCAPE dispatch_block_t block);

OBJC_EXPORT void dispatch_after(dispatch_time_t when, dispatch_queue_t queue,
                                dispatch_block_t block);

#define DISPATCH_APPLY_AUTO ((dispatch_queue_t)0)
/// Calls `block` with 0 to `iterations` - 1, in parallel if the queue allows it, and waits.
OBJC_EXPORT void dispatch_apply(size_t iterations, dispatch_queue_t queue,
                                DISPATCH_NOESCAPE dispatch_apply_block_t block);

/// Starts as 0, and is -1 once the block has run. Other callers wait until then.
typedef intptr_t dispatch_once_t;
OBJC_EXPORT void dispatch_once(dispatch_once_t* predicate,
                               DISPATCH_NOESCAPE dispatch_block_t block);

// ---- Groups

OBJC_EXPORT dispatch_group_t dispatch_group_create(void) OBJC_RETURNS_RETAINED;
OBJC_EXPORT void dispatch_group_enter(dispatch_group_t group);
OBJC_EXPORT void dispatch_group_leave(dispatch_group_t group);
OBJC_EXPORT void dispatch_group_async(dispatch_group_t group, dispatch_queue_t queue,
                                      dispatch_block_t block);
/// Submits `block` as soon as the group is empty.
OBJC_EXPORT void dispatch_group_notify(dispatch_group_t group, dispatch_queue_t queue,
                                       dispatch_block_t block);
/// 0 once the group is empty; nonzero if `timeout` comes first.
OBJC_EXPORT intptr_t dispatch_group_wait(dispatch_group_t group, dispatch_time_t timeout);

// ---- Semaphores

/// NULL if `value` is negative.
OBJC_EXPORT dispatch_semaphore_t dispatch_semaphore_create(intptr_t value) OBJC_RETURNS_RETAINED;
/// 0 once it has taken one from the value; nonzero if `timeout` comes first.
OBJC_EXPORT intptr_t dispatch_semaphore_wait(dispatch_semaphore_t semaphore,
                                             dispatch_time_t timeout);
/// Nonzero if that woke a thread.
OBJC_EXPORT intptr_t dispatch_semaphore_signal(dispatch_semaphore_t semaphore);
