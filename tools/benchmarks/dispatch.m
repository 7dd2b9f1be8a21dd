// Dispatch's rows. One source is linked with miniobjc and with libdispatch.
#include <dispatch/dispatch.h>

void measureLoop(const char* name, int (*loop)(int steps), int batch);

static dispatch_queue_t serialQueue(void) {
    static dispatch_queue_t queue;
    if (queue == NULL) {
        queue = dispatch_queue_create("serial", DISPATCH_QUEUE_SERIAL);
    }
    return queue;
}

static int runAsync(int steps) {
    __block int counter = 0;
    for (int step = 1; step < steps; step++) {
        dispatch_async(serialQueue(), ^{ counter++; });
    }
    dispatch_sync(serialQueue(), ^{ counter++; });
    return counter == steps;
}

static int runSync(int steps) {
    __block int counter = 0;
    for (int step = 0; step < steps; step++) {
        dispatch_sync(serialQueue(), ^{ counter++; });
    }
    return counter == steps;
}

static int waitAndSignal(int steps) {
    dispatch_semaphore_t semaphore = dispatch_semaphore_create(1);
    int taken = 0;
    for (int step = 0; step < steps; step++) {
        taken += dispatch_semaphore_wait(semaphore, DISPATCH_TIME_FOREVER) == 0;
        dispatch_semaphore_signal(semaphore);
    }
    dispatch_release(semaphore);
    return taken == steps;
}

__attribute__((constructor)) static void addLoops(void) {
    measureLoop("dispatch-async/" SIDE, runAsync, 10000);
    measureLoop("dispatch-sync/" SIDE, runSync, 1000);
    measureLoop("dispatch-semaphore/" SIDE, waitAndSignal, 1000);
}
