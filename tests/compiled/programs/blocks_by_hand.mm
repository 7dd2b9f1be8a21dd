// Blocks without ARC, and with C++ in them.
// no-arc

#import <Block.h>
#import <dispatch/dispatch.h>
#import <objc/runtime.h>
#include <stdio.h>

typedef void (^Action)(void);

struct Tracked {
    static inline int alive = 0;
    static inline int copiesUntilThrow = -1;

    Tracked() { ++alive; }
    Tracked(const Tracked& other) : value(other.value) {
        if (copiesUntilThrow >= 0 && copiesUntilThrow-- == 0) {
            throw 42;
        }
        ++alive;
    }
    ~Tracked() { --alive; }

    int value = 0;
};

static void onlyCopyingMovesABlock() {
    NSObject* object = [NSObject new];
    __block NSObject* unowned = [NSObject new];
    Action stack = ^{
        printf("counts %lu %lu\n", [object retainCount], [unowned retainCount]);
    };
    @autoreleasepool {
        printf("retained: %s\n", object_getClassName([[stack retain] autorelease]));
    }
    stack();
    Action heap = Block_copy(stack);
    printf("copied: %s, again the same: %d\n", object_getClassName(heap), [heap copy] == heap);
    heap();
    for (int i = 0; i < 70000; ++i) {  // More than the count of Apple's blocks can hold.
        [heap retain];
    }
    for (int i = 0; i < 70000; ++i) {
        Block_release(heap);
    }
    @autoreleasepool {
        [heap autorelease];
        [heap release];
        heap();
    }
    stack();
    [object release];
    [unowned release];

    Action global = ^{
    };
    [global release];
    printf("global the same: %d, null: %d\n", Block_copy(global) == global, !_Block_copy(NULL));
}

static void capturesAreConstructedAndDestroyed() {
    Action outer;
    {
        Tracked copied;
        __block Tracked shared;
        copied.value = 1;
        Action inner = ^{
            printf("values %d %d\n", copied.value, shared.value);
        };
        outer = Block_copy(^{
            inner();
        });
        copied.value = shared.value = 2;
    }
    outer();
    printf("alive %d", Tracked::alive);
    Block_release(outer);
    printf(", then %d\n", Tracked::alive);
}

static void aCopyThatThrowsLeavesNothing(int copiesUntilThrow) {
    {
        Tracked first, second;
        __block Tracked shared;
        Action block = ^{
            shared.value += 1 + first.value + second.value;
        };
        Tracked::copiesUntilThrow = copiesUntilThrow;
        try {
            Block_copy(block);
        } catch (int thrown) {
            printf("caught %d", thrown);
        }
        Action copy = Block_copy(block);
        copy();
        block();
        Block_release(copy);
        printf(", shared %d", shared.value);
    }
    printf(", alive %d\n", Tracked::alive);
}

static void capturesStayAligned() {
    struct alignas(128) Aligned {
        char byte;
    };
    Aligned copied{};
    __block Aligned shared{};
    uintptr_t (^misalignment)(void) = Block_copy(^{
        const volatile uintptr_t addresses = (uintptr_t)&copied | (uintptr_t)&shared;
        return addresses % 128;
    });
    printf("misaligned by %lu\n", misalignment());
    Block_release(misalignment);
}

static void threadsShareOneVariable() {
    int total = 0;
    for (int round = 0; round < 50; ++round) {
        __block int count = 0;
        dispatch_apply(8, DISPATCH_APPLY_AUTO, ^(size_t) {
            Action copy = Block_copy(^{
                __atomic_add_fetch(&count, 1, __ATOMIC_SEQ_CST);
            });
            copy();
            Block_release(copy);
        });
        total += count;
    }
    printf("total %d\n", total);
}

static void dispatchObjectsAreCounted() {
    dispatch_queue_t queue = dispatch_queue_create("by hand", DISPATCH_QUEUE_SERIAL);
    dispatch_retain(queue);
    printf("queue count %lu\n", [queue retainCount]);
    dispatch_release(queue);

    __block NSObject* result;
    NSObject* object = [NSObject new];
    @autoreleasepool {
        dispatch_sync(queue, ^{
            result = [[object retain] autorelease];
        });
        printf("sync uses the caller's pool: %lu\n", [result retainCount]);
    }
    dispatch_async(queue, ^{
        [[object retain] autorelease];
    });
    dispatch_sync(queue, ^{
                  });
    printf("async has its own: %lu\n", [object retainCount]);
    [object release];

    static dispatch_once_t once;
    for (int attempt = 0; attempt < 2; ++attempt) {
        try {
            dispatch_sync(queue, ^{
                dispatch_once(&once, ^{
                    throw attempt;
                });
            });
        } catch (int thrown) {
            printf("attempt %d threw\n", thrown);
        }
    }
    dispatch_release(queue);

    dispatch_release(dispatch_get_main_queue());
    puts(dispatch_queue_get_label(dispatch_get_main_queue()));
}

int main() {
    onlyCopyingMovesABlock();
    capturesAreConstructedAndDestroyed();
    for (int copies = 0; copies < 3; ++copies) {
        aCopyThatThrowsLeavesNothing(copies);
    }
    capturesStayAligned();
    threadsShareOneVariable();
    dispatchObjectsAreCounted();
}
