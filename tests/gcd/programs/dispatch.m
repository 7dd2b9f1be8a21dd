// Queues, groups, semaphores and timers, and an exit while workers are still at it.

#import <dispatch/dispatch.h>
#import <objc/runtime.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static dispatch_queue_t global(void) {
    return dispatch_get_global_queue(DISPATCH_QUEUE_PRIORITY_DEFAULT, 0);
}

static dispatch_time_t inMilliseconds(int64_t count) {
    return dispatch_time(DISPATCH_TIME_NOW, count * NSEC_PER_MSEC);
}

static void aSerialQueueKeepsOrder(void) {
    dispatch_queue_t queue = dispatch_queue_create("serial", DISPATCH_QUEUE_SERIAL);
    __block int inOrder = 0;
    for (int i = 0; i < 500; ++i) {
        dispatch_async(queue, ^{
            inOrder += inOrder == i;
        });
    }
    const pthread_t caller = pthread_self();
    dispatch_sync(queue, ^{
        printf("%d in order on %s, sync on the caller's thread: %d\n", inOrder,
               dispatch_queue_get_label(DISPATCH_CURRENT_QUEUE_LABEL), pthread_self() == caller);
    });
    dispatch_apply(3, queue, ^(size_t index) {
        printf("iteration %zu\n", index);
    });
}

static void aBarrierRunsAlone(void) {
    dispatch_queue_t queue = dispatch_queue_create("concurrent", DISPATCH_QUEUE_CONCURRENT);
    static atomic_int finished;
    for (int round = 0; round < 2; ++round) {
        for (int i = 0; i < 20; ++i) {
            dispatch_async(queue, ^{
                dispatch_sync(queue, ^{
                    ++finished;
                });
            });
        }
        dispatch_barrier_async(queue, ^{
            printf("barrier after %d\n", finished);
        });
    }
    dispatch_barrier_sync(queue, ^{
        printf("%s\n", object_getClassName(queue));
    });
}

static void blockedTasksStarveNobody(void) {
    enum { blocked = 40 };
    dispatch_group_t group = dispatch_group_create();
    dispatch_semaphore_t gate = dispatch_semaphore_create(0);
    for (int i = 0; i < blocked; ++i) {
        dispatch_group_async(group, global(), ^{
            dispatch_semaphore_wait(gate, DISPATCH_TIME_FOREVER);
        });
    }
    printf("group timed out: %d\n", dispatch_group_wait(group, inMilliseconds(1)) != 0);
    dispatch_async(global(), ^{
        for (int i = 0; i < blocked; ++i) {
            dispatch_semaphore_signal(gate);
        }
    });
    printf("group emptied: %d\n", dispatch_group_wait(group, DISPATCH_TIME_FOREVER) == 0);
    printf("gate shut: %d\n", dispatch_semaphore_wait(gate, DISPATCH_TIME_NOW) != 0);
    printf("woke %ld", dispatch_semaphore_signal(gate));
    printf(", took it: %d\n", dispatch_semaphore_wait(gate, DISPATCH_TIME_NOW) == 0);
}

static void onceMeansOnce(void) {
    static atomic_size_t sum;
    static int runs;
    dispatch_apply(100, global(), ^(size_t index) {
        static dispatch_once_t once;
        dispatch_once(&once, ^{
            ++runs;
        });
        sum += index * runs;
    });
    printf("runs %d, sum %zu\n", runs, sum);
}

static void objectsFollowArc(void) {
    __weak id weakQueue, weakGroup, weakSemaphore;
    @autoreleasepool {
        id queue = dispatch_queue_create(NULL, NULL);
        id group = dispatch_group_create();
        id semaphore = dispatch_semaphore_create(1);
        weakQueue = queue;
        weakGroup = group;
        weakSemaphore = semaphore;
    }
    printf("gone: %d %d %d\n", weakQueue == nil, weakGroup == nil, weakSemaphore == nil);
    printf("refused: %d %d\n", dispatch_semaphore_create(-1) == nil,
           dispatch_get_global_queue(12345, 0) == nil);
    printf("default is default: %d\n", dispatch_get_global_queue(QOS_CLASS_DEFAULT, 0) == global());
    printf("time saturates: %d %d\n",
           dispatch_time(DISPATCH_TIME_NOW, INT64_MAX) == DISPATCH_TIME_FOREVER,
           dispatch_time(DISPATCH_TIME_FOREVER, -1) == DISPATCH_TIME_FOREVER);
}

static void leaveWorkersBusy(void) {
    dispatch_async(global(), ^{
        dispatch_semaphore_wait(dispatch_semaphore_create(0), DISPATCH_TIME_FOREVER);
    });
    dispatch_after(inMilliseconds(3600000), global(), ^{
        puts("an hour later");
    });
}

static void finishOnTheMainQueue(void) {
    const pthread_t mainThread = pthread_self();
    dispatch_queue_t mainQueue = dispatch_get_main_queue();
    dispatch_group_t group = dispatch_group_create();
    dispatch_async(mainQueue, ^{
        puts("first task of the main queue");
    });
    dispatch_group_enter(group);
    dispatch_group_notify(group, mainQueue, ^{
        puts("notified");
        exit(0);
    });
    dispatch_async(global(), ^{
        dispatch_sync(mainQueue, ^{
            printf("sync on the main thread: %d\n", pthread_self() == mainThread);
        });
        const dispatch_time_t due = inMilliseconds(2);
        dispatch_after(due, mainQueue, ^{
            printf("not early: %d\n", inMilliseconds(0) >= due);
            dispatch_group_leave(group);
        });
    });
}

int main(void) {
    aSerialQueueKeepsOrder();
    aBarrierRunsAlone();
    blockedTasksStarveNobody();
    onceMeansOnce();
    objectsFollowArc();
    leaveWorkersBusy();
    finishOnTheMainQueue();
    puts("dispatch_main");
    dispatch_main();
}
