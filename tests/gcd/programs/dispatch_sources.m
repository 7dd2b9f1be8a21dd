// Dispatch's sources, targets, specific data and cancellable blocks, and what it refuses.
#import <Foundation/Foundation.h>

static void show(dispatch_block_t misuse) {
    @try {
        misuse();
        NSLog(@"nothing was refused");
    } @catch (NSException* exception) {
        NSLog(@"%@", exception.reason);
    }
}

static void serveMainQueue(void) {
    while (CFRunLoopRunInMode(kCFRunLoopDefaultMode, 0, true) == kCFRunLoopRunHandledSource) {
    }
}

static void sayAndStop(void* word) {
    NSLog(@"%s", (char*)word);
    dispatch_async(dispatch_get_main_queue(), ^{
        CFRunLoopStop(CFRunLoopGetMain());
    });
}

static void eventsAreMerged(void) {
    dispatch_source_t source =
        dispatch_source_create(DISPATCH_SOURCE_TYPE_DATA_ADD, 0, 0, dispatch_get_main_queue());
    dispatch_source_set_event_handler(source, ^{
        NSLog(@"%lu on %s", dispatch_source_get_data(source),
              dispatch_queue_get_label(DISPATCH_CURRENT_QUEUE_LABEL));
    });
    dispatch_source_merge_data(source, 1);
    serveMainQueue();
    dispatch_activate(source);
    dispatch_activate(source);
    dispatch_source_merge_data(source, 2);
    dispatch_suspend(source);
    serveMainQueue();
    NSLog(@"nothing while suspended");
    dispatch_resume(source);
    serveMainQueue();
    dispatch_source_merge_data(source, 4);
    dispatch_source_cancel(source);
    serveMainQueue();
    show(^{
        dispatch_resume(source);
    });
    show(^{
        dispatch_source_set_timer(source, DISPATCH_TIME_NOW, 1, 0);
    });
}

static void aTimerRepeatsUntilCancelled(void) {
    dispatch_source_t timer = dispatch_source_create(DISPATCH_SOURCE_TYPE_TIMER, 0, 0, nil);
    const dispatch_time_t start = dispatch_walltime(NULL, NSEC_PER_MSEC);
    __block int calls = 0;
    dispatch_source_set_timer(timer, start, NSEC_PER_MSEC, 0);
    dispatch_source_set_event_handler(timer, ^{
        if (++calls == 3) {
            NSLog(@"not early: %d",
                  dispatch_time(DISPATCH_TIME_NOW, 0) >= start + 2 * NSEC_PER_MSEC);
            dispatch_source_cancel(timer);
        }
    });
    dispatch_set_context(timer, "cancelled");
    dispatch_source_set_cancel_handler_f(timer, sayAndStop);
    dispatch_resume(timer);
    CFRunLoopRun();
    NSLog(@"%d calls, cancelled %ld", calls, dispatch_source_testcancel(timer));
}

static void aQueueMayGoInsideItsOwnTask(void) {
    static char key;
    dispatch_queue_t below = dispatch_queue_create("below", NULL);
    dispatch_queue_t above = dispatch_queue_create_with_target("above", NULL, below);
    dispatch_queue_set_specific(below, &key, "from below", NULL);
    dispatch_sync(above, ^{
        dispatch_assert_queue(below);
        NSLog(@"%s, %p", (char*)dispatch_get_specific(&key),
              dispatch_queue_get_specific(above, &key));
    });
    dispatch_assert_queue_not(below);
    show(^{
        dispatch_set_target_queue(below, above);
    });
    show(^{
        dispatch_suspend(dispatch_group_create());
    });

    __block dispatch_queue_t only = dispatch_queue_create("brief", NULL);
    dispatch_queue_set_specific(only, &key, "its data is destroyed", sayAndStop);
    __unsafe_unretained dispatch_queue_t unowned = only;
    dispatch_sync(unowned, ^{
        only = nil;
    });
    CFRunLoopRun();
}

static void blocksCanBeCancelled(void) {
    dispatch_block_t kept = dispatch_block_create(0, ^{
        NSLog(@"kept");
    });
    dispatch_block_t cancelled = dispatch_block_create(DISPATCH_BLOCK_INHERIT_QOS_CLASS, ^{
        NSLog(@"cancelled");
    });
    dispatch_async(dispatch_get_main_queue(), cancelled);
    dispatch_async(dispatch_get_main_queue(), kept);
    dispatch_block_notify(cancelled, dispatch_get_main_queue(), ^{
        NSLog(@"notified");
    });
    dispatch_block_cancel(cancelled);
    NSLog(@"over: %d", dispatch_block_wait(kept, DISPATCH_TIME_NOW) == 0);
    serveMainQueue();
    NSLog(@"over: %d; cancelled: %ld %ld", dispatch_block_wait(kept, DISPATCH_TIME_NOW) == 0,
          dispatch_block_testcancel(kept), dispatch_block_testcancel(cancelled));
    show(^{
        dispatch_block_cancel(^{
        });
    });
}

int main(void) {
    @autoreleasepool {
        eventsAreMerged();
        aTimerRepeatsUntilCancelled();
        aQueueMayGoInsideItsOwnTask();
        blocksCanBeCancelled();
    }
}
