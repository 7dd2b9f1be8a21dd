// Run loops, timers and ports: the order of a turn, what keeps a loop going, and who owns whom.
#import <Foundation/Foundation.h>
#import <QuartzCore/QuartzCore.h>

@interface Listener : NSObject <NSPortDelegate>
@property (copy) NSString* name;
@property int calls;
@end

@implementation Listener
+ (instancetype)newNamed:(NSString*)name {
    Listener* listener = [self new];
    listener.name = name;
    return listener;
}
- (void)say:(id)word {
    NSLog(@"%@ says %@", self.name, word);
}
- (void)stop:(id)unused {
    CFRunLoopStop(CFRunLoopGetCurrent());
}
- (void)tick:(id)timer {
    if (++self.calls == 3) {
        [self stop:nil];
    }
}
- (void)handlePortMessage:(NSPortMessage*)message {
    NSLog(@"%@ got %u %@, main %d", self.name, message.msgid, message.components.firstObject,
          NSThread.isMainThread);
    [message.sendPort sendBeforeDate:NSDate.date msgid:2 components:nil from:nil reserved:0];
    [self stop:nil];
}
- (void)dealloc {
    NSLog(@"%@ is gone", self.name);
}
@end

static void waitFor(NSThread* thread) {
    while (!thread.isFinished) {
        [NSThread sleepForTimeInterval:0.001];
    }
}

static void onSchedule(void* info, CFRunLoopRef loop, CFRunLoopMode mode) {
    NSLog(@"%s scheduled in %@", (char*)info, mode);
}
static void onCancel(void* info, CFRunLoopRef loop, CFRunLoopMode mode) {
    NSLog(@"%s cancelled in %@", (char*)info, mode);
}
static void onPerform(void* info) {
    NSLog(@"%s performs", (char*)info);
}
static void onActivity(CFRunLoopObserverRef observer, CFRunLoopActivity activity, void* info) {
    [(__bridge Listener*)info say:@(activity)];
}

static void theOrderOfATurn(void) {
    CFRunLoopRef loop = CFRunLoopGetCurrent();
    CFRunLoopMode mode = CFSTR("lesson");
    CFRunLoopObserverContext watching = {
        0, (__bridge_retained void*)[Listener newNamed:@"observer"], NULL, CFRelease};
    CFRunLoopObserverRef observer = CFRunLoopObserverCreate(
        kCFAllocatorDefault, kCFRunLoopAllActivities, true, 0, onActivity, &watching);
    CFRunLoopAddObserver(loop, observer, mode);
    NSLog(@"an observer alone finishes: %d", CFRunLoopRunInMode(mode, 60, false));

    CFRunLoopSourceContext context = {
        .info = "source", .schedule = onSchedule, .cancel = onCancel, .perform = onPerform};
    CFRunLoopSourceRef source = CFRunLoopSourceCreate(NULL, 0, &context);
    CFRunLoopAddSource(loop, source, mode);
    CFRunLoopSourceSignal(source);
    CFRunLoopPerformBlock(loop, mode, ^{
        NSLog(@"block in %@", NSRunLoop.currentRunLoop.currentMode);
    });
    NSLog(@"handled a source: %d", CFRunLoopRunInMode(mode, 60, true));
    CFRunLoopSourceInvalidate(source);
    CFRelease(source);

    CFRunLoopTimerRef timer =
        CFRunLoopTimerCreateWithHandler(NULL, 0, 0, 0, 0, ^(CFRunLoopTimerRef t) {
            NSLog(@"timer, valid %d", CFRunLoopTimerIsValid(t));
        });
    CFRunLoopAddTimer(loop, timer, mode);
    NSLog(@"finished: %d", CFRunLoopRunInMode(mode, 60, false));
    NSLog(@"valid %d, in the mode %d", CFRunLoopTimerIsValid(timer),
          CFRunLoopContainsTimer(loop, timer, mode));
    CFRelease(timer);
    CFRunLoopRemoveObserver(loop, observer, mode);
    CFRelease(observer);
}

static void commonModes(void) {
    NSRunLoop* loop = NSRunLoop.mainRunLoop;
    for (NSString* mode in @[ NSDefaultRunLoopMode, NSRunLoopCommonModes ]) {
        [loop addTimer:[[NSTimer alloc] initWithFireDate:NSDate.distantPast
                                                interval:0
                                                 repeats:NO
                                                   block:^(NSTimer* timer) {
                                                       NSLog(@"added to %@, fired in %@", mode,
                                                             loop.currentMode);
                                                   }]
               forMode:mode];
    }
    CFRunLoopAddCommonMode(loop.getCFRunLoop, CFSTR("tracking"));
    NSLog(@"timed out: %d", CFRunLoopRunInMode(CFSTR("tracking"), 0, false));
    [loop runUntilDate:NSDate.date];
    NSLog(@"modes: %@", [CFBridgingRelease(CFRunLoopCopyAllModes(loop.getCFRunLoop))
                            componentsJoinedByString:@" "]);
}

static void timersOwnTheirTargets(void) {
    __weak NSTimer* timer;
    __weak CADisplayLink* link;
    @autoreleasepool {
        timer = [NSTimer scheduledTimerWithTimeInterval:0.001
                                                 target:[Listener newNamed:@"target"]
                                               selector:@selector(tick:)
                                               userInfo:@"info"
                                                repeats:YES];
    }
    @autoreleasepool {
        CFRunLoopRun();
        NSLog(@"still there: %@ %g", timer.userInfo, timer.timeInterval);
        timer.fireDate = NSDate.distantFuture;
        NSLog(@"put off until %@", timer.fireDate);
        [timer invalidate];
        link = [CADisplayLink displayLinkWithTarget:[Listener newNamed:@"animator"]
                                           selector:@selector(tick:)];
        [link addToRunLoop:NSRunLoop.mainRunLoop forMode:NSRunLoopCommonModes];
    }
    @autoreleasepool {
        CFRunLoopRun();
        NSLog(@"frames: %.0f a second, %d", 1 / link.duration,
              link.timestamp <= CACurrentMediaTime());
        [link invalidate];
    }
    NSLog(@"both gone: %d", timer == nil && link == nil);
}

static void delayedMessages(void) {
    @autoreleasepool {
        Listener* listener = [Listener newNamed:@"later"];
        [listener performSelector:@selector(say:) withObject:@"first" afterDelay:0];
        [listener performSelector:@selector(say:) withObject:@"never" afterDelay:0];
        [listener performSelector:@selector(say:) withObject:@"second" afterDelay:0];
        [listener performSelector:@selector(stop:) withObject:nil afterDelay:0.002];
        [NSObject cancelPreviousPerformRequestsWithTarget:listener
                                                 selector:@selector(say:)
                                                   object:[@"nev" stringByAppendingString:@"er"]];
        Listener* cancelled = [Listener newNamed:@"cancelled"];
        [cancelled performSelector:@selector(say:) withObject:nil afterDelay:0];
        [NSObject cancelPreviousPerformRequestsWithTarget:cancelled];
    }
    CFRunLoopRun();
}

static void theMainQueue(void) {
    dispatch_async(dispatch_get_main_queue(), ^{
        CFAutorelease(CFBridgingRetain([Listener newNamed:@"temporary"]));
        dispatch_async(dispatch_get_main_queue(), ^{
            NSLog(@"the next task");
            dispatch_async(dispatch_get_global_queue(0, 0), ^{
                dispatch_sync(dispatch_get_main_queue(), ^{
                    CFRunLoopStop(CFRunLoopGetCurrent());
                });
            });
        });
        NSLog(@"a nested run has no main queue: %d",
              CFRunLoopRunInMode(kCFRunLoopDefaultMode, 60, false));
    });
    CFRunLoopRun();

    dispatch_async(dispatch_get_main_queue(), ^{
        [NSException raise:@"Oops" format:@"from a task"];
    });
    @try {
        CFRunLoopRun();
    } @catch (NSException* exception) {
        NSLog(@"caught %@; mode %@", exception.name, NSRunLoop.mainRunLoop.currentMode);
    }
    [NSOperationQueue.mainQueue addOperationWithBlock:^{
        CFRunLoopStop(CFRunLoopGetMain());
    }];
    CFRunLoopRun();
}

static void aThreadThatIsKeptAlive(void) {
    Listener* listener NS_VALID_UNTIL_END_OF_SCOPE = [Listener newNamed:@"resident"];
    NSPort* there = [NSPort new];
    NSPort* here = [NSMachPort port];
    there.delegate = here.delegate = listener;
    [NSRunLoop.mainRunLoop addPort:here forMode:NSDefaultRunLoopMode];
    NSThread* thread = [[NSThread alloc] initWithBlock:^{
        NSLog(@"an empty loop runs: %d", [NSRunLoop.currentRunLoop runMode:NSDefaultRunLoopMode
                                                                beforeDate:NSDate.distantFuture]);
        [NSRunLoop.currentRunLoop addPort:there forMode:NSDefaultRunLoopMode];
        [listener performSelectorOnMainThread:@selector(stop:) withObject:nil waitUntilDone:YES];
        CFRunLoopRun();
        [[Listener newNamed:@"left behind"] performSelector:@selector(say:)
                                                 withObject:nil
                                                 afterDelay:0];
    }];
    [thread start];
    CFRunLoopRun();
    [listener performSelector:@selector(say:)
                     onThread:thread
                   withObject:@"hello"
                waitUntilDone:YES];
    [there sendBeforeDate:NSDate.date
                    msgid:1
               components:[@[ @"ping" ] mutableCopy]
                     from:here
                 reserved:0];
    waitFor(thread);
    CFRunLoopRun();
    [here invalidate];
    @try {
        [listener performSelector:@selector(say:) onThread:thread withObject:nil waitUntilDone:YES];
    } @catch (NSException* exception) {
        NSLog(@"%@", exception.name);
    }
}

static void queuedNotifications(void) {
    NSNotificationCenter* center = [NSNotificationCenter new];
    id token = [center addObserverForName:nil
                                   object:nil
                                    queue:nil
                               usingBlock:^(NSNotification* posted) {
                                   NSLog(@"posted %@", posted.name);
                                   if ([posted.name isEqual:@"idle"]) {
                                       CFRunLoopStop(CFRunLoopGetCurrent());
                                   }
                               }];
    NS_VALID_UNTIL_END_OF_SCOPE NSNotificationQueue* queue =
        [[NSNotificationQueue alloc] initWithNotificationCenter:center];
    NSArray* names = @[ @"idle", @"soon", @"soon", @"withdrawn", @"now", @"now" ];
    const NSPostingStyle styles[] = {NSPostWhenIdle, NSPostASAP, NSPostASAP,
                                     NSPostASAP,     NSPostASAP, NSPostNow};
    for (NSUInteger index = 0; index < names.count; ++index) {
        [queue enqueueNotification:[NSNotification notificationWithName:names[index] object:nil]
                      postingStyle:styles[index]];
    }
    [queue dequeueNotificationsMatching:[NSNotification notificationWithName:@"withdrawn"
                                                                      object:center]
                           coalesceMask:NSNotificationCoalescingOnName];
    NSLog(@"enqueued; one default queue: %d",
          NSNotificationQueue.defaultQueue == NSNotificationQueue.defaultQueue);
    CFRunLoopRun();
    [center removeObserver:token];
}

int main(void) {
    void (*const steps[])(void) = {theOrderOfATurn,    commonModes,  timersOwnTheirTargets,
                                   delayedMessages,    theMainQueue, aThreadThatIsKeptAlive,
                                   queuedNotifications};
    for (size_t index = 0; index < sizeof steps / sizeof *steps; ++index) {
        @autoreleasepool {
            steps[index]();
        }
    }
}
