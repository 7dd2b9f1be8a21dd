// Each allocation that a dispatch call makes fails in turn. The call then throws and has done
// nothing, or else its task runs exactly once. Either way, what the task captured is let go.
#import <Foundation/Foundation.h>
#import <objc/objc-internal.h>

#include <atomic>
#include <new>
#include <thread>

static thread_local int allocationsLeft = -1;  // No limit.
static int failures;

// A sanitizer has its own malloc, so under one only the calls that succeed are checked.
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
constexpr bool canFail = false;
#else
constexpr bool canFail = true;
extern "C" void* __libc_malloc(size_t size);

extern "C" void* malloc(size_t size) noexcept {
    if (allocationsLeft == 0) {
        return nullptr;
    }
    allocationsLeft -= allocationsLeft > 0 ? 1 : 0;
    return __libc_malloc(size);
}
#endif

static void check(bool isKept, const char* call, const char* promise) {
    if (!isKept) {
        printf("%s: %s\n", call, promise);
        fflush(stdout);
        _exit(1);
    }
}

using Submit = void (^)(dispatch_queue_t queue, dispatch_group_t group, dispatch_block_t task);

/// False if memory ran out.
static bool attempt(const char* call, Submit submit, int allocations) {
    static std::atomic<int> runs;
    runs = 0;
    bool succeeded = true;
    __weak id weakCaptured;
    dispatch_queue_t queue = dispatch_queue_create(NULL, DISPATCH_QUEUE_CONCURRENT);
    dispatch_group_t group = dispatch_group_create();
    @autoreleasepool {
        id captured = [NSObject new];
        weakCaptured = captured;
        const dispatch_block_t task = [^{
            runs += captured != nil;
        } copy];
        // A new thread has nothing left over from an earlier call.
        std::thread([&] {
            @autoreleasepool {
                allocationsLeft = allocations;
                try {
                    submit(queue, group, task);
                } catch (const std::bad_alloc&) {
                    succeeded = false;
                }
                allocationsLeft = -1;
            }
        }).join();
    }
    for (int naps = 0; weakCaptured != nil; ++naps) {
        check(naps < 60000, call, "the task is let go");
        usleep(1000);
    }
    dispatch_barrier_sync(queue, ^{
        check(runs == (succeeded ? 1 : 0), call, "the task runs once, or the call throws");
    });
    check(dispatch_group_wait(group, DISPATCH_TIME_NOW) == 0, call, "the group is left");
    return succeeded;
}

static void survivesEveryFault(const char* call, Submit submit) {
    int allocations = 0;
    while (!attempt(call, submit, allocations)) {
        ++allocations;
    }
    failures += allocations;
    printf("%s\n", call);
}

int main() {
    _objc_setBadAllocHandler([](Class) -> id { throw std::bad_alloc(); });
    dispatch_async(dispatch_get_global_queue(0, 0), ^{
                   });
    survivesEveryFault("async", ^(dispatch_queue_t queue, dispatch_group_t, dispatch_block_t task) {
        dispatch_barrier_async(queue, task);
    });
    survivesEveryFault("group_async",
                       ^(dispatch_queue_t queue, dispatch_group_t group, dispatch_block_t task) {
                           dispatch_group_async(group, queue, task);
                       });
    survivesEveryFault("group_notify",
                       ^(dispatch_queue_t queue, dispatch_group_t group, dispatch_block_t task) {
                           dispatch_group_notify(group, queue, task);
                       });
    survivesEveryFault("after", ^(dispatch_queue_t queue, dispatch_group_t, dispatch_block_t task) {
        dispatch_after(dispatch_time(DISPATCH_TIME_NOW, 1), queue, task);
    });
    survivesEveryFault("apply", ^(dispatch_queue_t queue, dispatch_group_t, dispatch_block_t task) {
        dispatch_apply(8, queue, ^(size_t index) {
            if (index == 7) {
                task();
            }
        });
    });
    survivesEveryFault("sync", ^(dispatch_queue_t queue, dispatch_group_t, dispatch_block_t task) {
        static char key;
        dispatch_queue_set_specific(queue, &key, &key, [](void*) {});
        dispatch_sync(queue, task);
    });
    survivesEveryFault("source", ^(dispatch_queue_t queue, dispatch_group_t,
                                   dispatch_block_t task) {
        dispatch_source_t timer = dispatch_source_create(DISPATCH_SOURCE_TYPE_TIMER, 0, 0, queue);
        dispatch_source_set_cancel_handler(timer, task);
        dispatch_resume(timer);
        dispatch_source_set_timer(timer, dispatch_time(0, 3600 * NSEC_PER_SEC), NSEC_PER_SEC, 0);
        dispatch_source_cancel(timer);
    });
    check(!canFail || failures >= 10, "main", "allocations did fail");
}
