// Threads, locks, operations, notifications and dates.
#import <Foundation/Foundation.h>
#import <libkern/OSAtomic.h>
#import <os/lock.h>

#include <stdatomic.h>

static void show(void (^misuse)(void)) {
    @try {
        misuse();
        NSLog(@"nothing was refused");
    } @catch (NSException* exception) {
        NSLog(@"%@", exception.reason);
    }
}

/// Runs `block` on `count` new threads, and waits until they have ended.
static void onThreads(int count, void (^block)(void)) {
    NSMutableArray<NSThread*>* threads = [NSMutableArray new];
    while (count-- > 0) {
        [threads addObject:[[NSThread alloc] initWithBlock:block]];
        [threads.lastObject start];
    }
    for (NSThread* thread in threads) {
        while (!thread.isFinished) {
            [NSThread sleepForTimeInterval:0.001];
        }
    }
}

static dispatch_semaphore_t workerIsGone;

@interface Worker : NSThread
@end

@implementation Worker
- (void)main {
    NSLog(@"%@ is current %d, executing %d, holds %@", self.name, NSThread.currentThread == self,
          self.isExecuting, NSThread.currentThread.threadDictionary[@"key"]);
    [NSThread exit];
    NSLog(@"after exit");
}
- (void)dealloc {
    dispatch_semaphore_signal(workerIsGone);
}
@end

static void threads(void) {
    workerIsGone = dispatch_semaphore_create(0);
    id token =
        [NSNotificationCenter.defaultCenter addObserverForName:NSThreadWillExitNotification
                                                        object:nil
                                                         queue:nil
                                                    usingBlock:^(NSNotification* note) {
                                                        NSLog(@"%@ will exit", [note.object name]);
                                                    }];
    NSLog(@"multithreaded: %d", NSThread.isMultiThreaded);
    @autoreleasepool {
        Worker* worker = [Worker new];
        worker.name = @"worker";
        worker.threadDictionary[@"key"] = @"value";
        [worker start];
    }
    dispatch_semaphore_wait(workerIsGone, DISPATCH_TIME_FOREVER);
    [NSNotificationCenter.defaultCenter removeObserver:token];
    NSThread* cancelled = [[NSThread alloc] initWithBlock:^{
        abort();
    }];
    [cancelled cancel];
    [cancelled start];
    NSLog(@"multithreaded: %d; a cancelled thread is finished: %d", NSThread.isMultiThreaded,
          cancelled.isFinished);
    show(^{
        [cancelled start];
    });
    show(^{
        [NSThread exit];
    });
    NSLog(@"main is on the stack: %d",
          [[NSThread.callStackSymbols componentsJoinedByString:@"\n"] containsString:@" main + "]);
}

static void locksExclude(void) {
    NSArray<id<NSLocking>>* locks =
        @[ [NSLock new], [NSRecursiveLock new], [NSCondition new], [NSConditionLock new] ];
    static os_unfair_lock unfair = OS_UNFAIR_LOCK_INIT;
    static OSSpinLock spin = OS_SPINLOCK_INIT;
    static int32_t counts[7];
    onThreads(4, ^{
        for (int round = 0; round < 2000; ++round) {
            for (int kind = 0; kind < 4; ++kind) {
                [locks[kind] lock];
                ++counts[kind];
                [locks[kind] unlock];
            }
            os_unfair_lock_lock(&unfair);
            ++counts[4];
            os_unfair_lock_unlock(&unfair);
            OSSpinLockLock(&spin);
            ++counts[5];
            OSSpinLockUnlock(&spin);
            OSAtomicIncrement32(&counts[6]);
        }
    });
    NSLog(@"%d %d %d %d %d %d %d", counts[0], counts[1], counts[2], counts[3], counts[4], counts[5],
          counts[6]);

    NSRecursiveLock* recursive = [NSRecursiveLock new];
    [recursive lock];
    NSLog(@"again: %d", [recursive tryLock]);
    [recursive unlock];
    onThreads(1, ^{
        NSLog(@"from another thread: %d",
              [recursive lockBeforeDate:[NSDate dateWithTimeIntervalSinceNow:0.001]]);
    });
    [recursive unlock];
    [[NSLock new] unlock];

    uint32_t bits = 6;
    const int32_t before = OSAtomicAnd32Orig(3, &bits);
    NSLog(@"%d then %u; swapped: %d", before, bits,
          OSAtomicCompareAndSwap32Barrier(8000, 1, &counts[6]));
    static OSQueueHead stack = OS_ATOMIC_QUEUE_INIT;
    void* elements[2];
    OSAtomicEnqueue(&stack, &elements[0], 0);
    OSAtomicEnqueue(&stack, &elements[1], 0);
    NSLog(@"last in, first out: %d", OSAtomicDequeue(&stack, 0) == &elements[1] &&
                                         OSAtomicDequeue(&stack, 0) == elements &&
                                         !OSAtomicDequeue(&stack, 0));
}

static void conditions(void) {
    NSConditionLock* turn = [[NSConditionLock alloc] initWithCondition:2];
    NSCondition* arrival = [NSCondition new];
    __block int arrived = 0;
    onThreads(3, ^{
        [arrival lock];
        const int number = arrived++;
        [arrival broadcast];
        while (arrived < 3) {
            [arrival wait];
        }
        [arrival unlock];
        [turn lockWhenCondition:number];
        NSLog(@"turn %d", number);
        [turn unlockWithCondition:number - 1];
    });
    [arrival lock];
    NSLog(@"woken: %d; wrong condition: %d", [arrival waitUntilDate:NSDate.distantPast],
          [turn tryLockWhenCondition:5]);
    [arrival unlock];
}

/// It finishes some time after -start has returned.
@interface Download : NSOperation
@property (getter=isFinished) BOOL finished;
@end

@implementation Download
@synthesize finished = _isDone;
- (void)start {
    dispatch_after(dispatch_time(DISPATCH_TIME_NOW, NSEC_PER_MSEC), dispatch_get_global_queue(0, 0),
                   ^{
                       NSLog(@"downloaded");
                       self.finished = YES;
                   });
}
@end

static NSOperation* saying(NSString* word) {
    return [NSBlockOperation blockOperationWithBlock:^{
        NSLog(@"%@ on %@", word, NSOperationQueue.currentQueue.name);
    }];
}

static void operations(void) {
    NSOperationQueue* queue = [NSOperationQueue new];
    queue.name = @"the queue";
    queue.maxConcurrentOperationCount = 1;
    queue.suspended = YES;
    NSOperation *plain = saying(@"plain"), *urgent = saying(@"urgent"), *last = saying(@"last"),
                *cancelled = saying(@"cancelled");
    urgent.queuePriority = last.queuePriority = NSOperationQueuePriorityHigh;
    [last addDependency:plain];
    [last addDependency:cancelled];
    [cancelled addDependency:[NSOperation new]];
    dispatch_semaphore_t completed = dispatch_semaphore_create(0);
    last.completionBlock = ^{
        dispatch_semaphore_signal(completed);
    };
    [queue addOperations:@[ last, [Download new], plain, cancelled, urgent ] waitUntilFinished:NO];
    [cancelled cancel];
    NSLog(@"%lu waiting; ready: %d %d", queue.operationCount, last.isReady, cancelled.isReady);
    show(^{
        [last start];
    });
    show(^{
        [queue addOperation:plain];
    });
    queue.suspended = NO;
    [queue waitUntilAllOperationsAreFinished];
    dispatch_semaphore_wait(completed, DISPATCH_TIME_FOREVER);
    NSLog(@"%lu left; finished: %d", queue.operations.count, cancelled.isFinished);
    [saying(@"by hand") start];

    static atomic_int running, most, ran;
    queue.maxConcurrentOperationCount = 2;
    for (int count = 0; count < 50; ++count) {
        [queue addOperationWithBlock:^{
            most |= ++running > 2;
            [NSThread sleepForTimeInterval:0.0001];
            --running;
            ++ran;
        }];
    }
    NSInvocationOperation* joining =
        [[NSInvocationOperation alloc] initWithTarget:@"a"
                                             selector:@selector(stringByAppendingString:)
                                               object:@"b"];
    [queue addOperation:joining];
    [joining waitUntilFinished];
    [queue waitUntilAllOperationsAreFinished];
    NSLog(@"%d ran; over the limit: %d; result: %@", ran, most, joining.result);
}

@interface Subscriber : NSObject
@end

@implementation Subscriber
- (void)hear:(NSNotification*)note {
    NSLog(@"heard %@ from %@ with %@", note.name, note.object, note.userInfo[@"key"]);
}
@end

@interface Leaver : NSObject
@end

@implementation Leaver
- (void)dealloc {
    [NSNotificationCenter.defaultCenter postNotificationName:@"Leaving" object:self];
}
@end

static void anObjectMayPostFromItsDealloc(void) {
    @autoreleasepool {
        id leaver = [Leaver new];
        [NSNotificationCenter.defaultCenter
            addObserverForName:nil
                        object:leaver
                         queue:nil
                    usingBlock:^(NSNotification* note) {
                        NSLog(@"%@: %@", note.name, [note.object class]);
                    }];
    }
}

static void notifications(void) {
    NSNotificationCenter* center = [NSNotificationCenter new];
    NSString* sender = @"sender";
    __weak id weakSubscriber, weakCaptured;
    __block __weak id token;
    @autoreleasepool {
        id subscriber NS_VALID_UNTIL_END_OF_SCOPE = [Subscriber new];
        id captured = [NSObject new];
        weakSubscriber = subscriber;
        weakCaptured = captured;
        [center addObserver:subscriber selector:@selector(hear:) name:nil object:sender];
        token = [center addObserverForName:@"A"
                                    object:nil
                                     queue:[NSOperationQueue new]
                                usingBlock:^(NSNotification* note) {
                                    NSLog(@"the block, main %d, has %d", NSThread.isMainThread,
                                          captured != nil);
                                }];
        [center addObserver:subscriber selector:@selector(hear:) name:@"A" object:nil];
        [center postNotificationName:@"A" object:sender userInfo:@{@"key" : @1}];
        [center postNotificationName:@"B" object:nil];
        [center removeObserver:subscriber name:@"A" object:nil];
        [center postNotificationName:@"B" object:sender];
    }
    @autoreleasepool {
        NSLog(@"subscriber alive: %d; captured alive: %d", weakSubscriber != nil,
              weakCaptured != nil);
        [center postNotificationName:@"B" object:sender];
        [center removeObserver:token];
        [center postNotificationName:@"A" object:sender];
    }
    while (weakCaptured != nil) {  // A worker may still be letting go of the operation.
        [NSThread sleepForTimeInterval:0.001];
    }
}

static void dates(void) {
    NSDate* epoch = [NSDate dateWithTimeIntervalSince1970:0];
    NSDate* later = [epoch dateByAddingTimeInterval:86400.5];
    NSLog(@"%@, %@, %g", epoch, later, [later timeIntervalSinceDate:epoch]);
    NSLog(@"%ld %d %d %d", [epoch compare:later], [later earlierDate:epoch] == epoch,
          [epoch isEqual:[NSDate dateWithTimeIntervalSinceReferenceDate:-NSTimeIntervalSince1970]],
          fabs(NSDate.date.timeIntervalSince1970 - time(NULL)) < 60);
}

@interface CountWatcher : NSObject
@end

@implementation CountWatcher
- (void)observeValueForKeyPath:(NSString*)keyPath
                      ofObject:(id)queue
                        change:(NSDictionary*)change
                       context:(void*)context {
    NSLog(@"%@: %@ to %@", keyPath, change[@"old"], change[@"new"]);
    if ([change[@"new"] isEqual:@0]) {
        CFRunLoopStop(CFRunLoopGetMain());
    }
}
@end

static void aQueueTellsOfItsCount(void) {
    CountWatcher* watcher = [CountWatcher new];
    NSOperationQueue* queue = NSOperationQueue.mainQueue;
    [queue addObserver:watcher
            forKeyPath:@"operationCount"
               options:NSKeyValueObservingOptionOld | NSKeyValueObservingOptionNew
               context:NULL];
    [queue addOperation:[NSOperation new]];
    [queue addOperation:[NSOperation new]];
    CFRunLoopRun();
    [queue removeObserver:watcher forKeyPath:@"operationCount"];
}

int main(void) {
    @autoreleasepool {
        threads();
        locksExclude();
        conditions();
        operations();
        notifications();
        anObjectMayPostFromItsDealloc();
        dates();
        aQueueTellsOfItsCount();
    }
}
