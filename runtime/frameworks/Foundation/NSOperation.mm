#import <Foundation/NSOperation.h>

#import <objc/runtime.h>

#include <algorithm>

#include "frameworks/Foundation/operation_state.hpp"
#include "gcd/run_loop_support.hpp"

using namespace miniobjc;
using namespace miniobjc::frameworks;

void frameworks::offerIfReady(NSOperation* operation) {
    if (!operation.isReady) {
        return;
    }
    const NSInteger priority = operation.queuePriority;
    NSOperationQueue* queue = nil;
    {
        const std::lock_guard guard(queuesMutex);
        if (operation->_progress == Progress::Queued) {
            operation->_progress = Progress::InLine;
            operation->_place = {~priority, operation->_age};
            queue = operation->_queue;
            queue->_line[operation->_place] = operation;
        }
    }
    [queue startWhatMay];
}

static void markOver(NSOperation* operation, NSOperationQueue* queue) {
    const std::lock_guard guard(queuesMutex);
    const Progress before = std::exchange(operation->_progress, Progress::Over);
    operation->_ended.notifyAll();
    if (queue == nil) {
        return;
    }
    operation->_queue = nil;
    if (before == Progress::InLine) {  // It has finished unasked.
        queue->_line.erase(operation->_place);
    }
    queue->_running -= before == Progress::Started ? 1 : 0;
    queue->_unfinished.erase(operation->_age);
    if (queue->_unfinished.empty()) {
        queue->_emptied.notifyAll();
    }
}

void frameworks::endIfFinished(NSOperation* operation) {
    if (!operation.isFinished) {
        return;
    }
    NS_VALID_UNTIL_END_OF_SCOPE NSOperationQueue* queue = nil;
    Operations freed;
    Operations stillWaiting;  // Only so that none is released under the mutex.
    {
        const std::lock_guard guard(queuesMutex);
        if (std::exchange(operation->_isEnding, true)) {
            return;
        }
        queue = operation->_queue;
        for (const auto& numbered : std::exchange(operation->_dependents, {})) {
            NSOperation* dependent = numbered.second;
            if (dependent != nil && dependent->_awaited > 1) {
                --dependent->_awaited;
                stillWaiting.push_back(dependent);
            } else if (dependent != nil) {
                freed.push_back(dependent);
            }
        }
    }
    for (NSOperation* dependent : freed) {
        announce(dependent, {@"isReady"}, [&] {
            const std::lock_guard guard(queuesMutex);
            --dependent->_awaited;
        });
    }
    // They are in line before its place is free, so that their priorities count.
    std::for_each(freed.begin(), freed.end(), offerIfReady);
    announce(queue, {@"operations", @"operationCount"}, [&] { markOver(operation, queue); });
    if (const auto completion = operation.completionBlock) {
        operation.completionBlock = nil;
        dispatch_async(dispatch_get_global_queue(0, 0), completion);
    }
    [queue startWhatMay];
}

/// The task, if it has not begun, that `operation` cannot finish without: its own, or that of the
/// one operation that a serial queue has let start.
static dispatch_block_t taskAheadOf(NSOperation* operation) NS_RETURNS_RETAINED {
    const std::lock_guard guard(queuesMutex);
    if (operation->_progress == Progress::InLine && operation->_queue->_limit == 1) {
        return operation->_queue->_newestTask;
    }
    return operation->_task;
}

/// Hears of a subclass's own state.
@interface __NSOperationWatcher : NSObject
@end

@implementation __NSOperationWatcher

- (void)observeValueForKeyPath:(NSString*)keyPath
                      ofObject:(id)operation
                        change:(NSDictionary*)change
                       context:(void*)context {
    offerIfReady(operation);
    endIfFinished(operation);
}

@end

static void forEachWatchedKey(void (^visit)(NSObject* watcher, NSString* key)) {
    static const void* const watcher = CFBridgingRetain([__NSOperationWatcher new]);
    for (NSString* key : {@"isFinished", @"finished", @"isReady", @"ready"}) {
        visit((__bridge NSObject*)watcher, key);
    }
}

@implementation NSOperation

+ (NSSet<NSString*>*)keyPathsForValuesAffectingValueForKey:(NSString*)key {
    // A state is announced by its getter's name, and may be observed by its property's too.
    NSString* getter = @{
        @"ready" : @"isReady",
        @"executing" : @"isExecuting",
        @"finished" : @"isFinished",
        @"cancelled" : @"isCancelled"
    }[key];
    NSSet<NSString*>* paths = [super keyPathsForValuesAffectingValueForKey:key];
    return getter != nil ? [paths setByAddingObject:getter] : paths;
}

- (instancetype)init {
    if (!(self = [super init])) {
        return nil;
    }
    _qualityOfService = NSQualityOfServiceDefault;
    for (SEL question : { @selector(isFinished), @selector(isReady) }) {
        _isObserved |=
            [self methodForSelector:question] != [NSOperation instanceMethodForSelector:question];
    }
    if (_isObserved) {
        forEachWatchedKey(^(NSObject* watcher, NSString* key) {
            [self addObserver:watcher forKeyPath:key options:0 context:nullptr];
        });
    }
    return self;
}

- (void)dealloc {
    __unsafe_unretained NSOperation* dying = self;
    if (_isObserved) {
        forEachWatchedKey(^(NSObject* watcher, NSString* key) {
            [dying removeObserver:watcher forKeyPath:key];
        });
    }
}

/// Null if it may start, and then nobody else may.
- (const char*)claimStart {
    if (!self.isReady && !_isExecuting) {
        return "receiver is not yet ready to execute";
    }
    const std::lock_guard guard(queuesMutex);
    if (_progress == Progress::Queued || _progress == Progress::InLine) {
        return "something other than the operation queue it is in is trying to start the receiver";
    }
    pthread_t nobody{};
    return _starter.compare_exchange_strong(nobody, pthread_self())
               ? nullptr
               : "receiver is already executing";
}

- (void)start {
    if (_isFinished) {
        return;
    }
    if (const char* problem = [self claimStart]) {
        return refuse(self, _cmd, ErrorKind::InvalidArgument, problem);
    }
    if (self.isCancelled) {
        announce(self, {@"isFinished"}, [&] { _isFinished = true; });
    } else {
        announce(self, {@"isExecuting"}, [&] { _isExecuting = true; });
        @autoreleasepool {
            [self main];
        }
        announce(self, {@"isFinished", @"isExecuting"}, [&] {
            _isFinished = true;
            _isExecuting = false;
        });
    }
    endIfFinished(self);
}

- (void)main {
}

- (void)cancel {
    if (_isCancelled || self.isFinished) {
        return;
    }
    const auto change = [&] { _isCancelled = true; };
    if (self.isReady) {
        announce(self, {@"isCancelled"}, change);
    } else {
        announce(self, {@"isReady", @"isCancelled"}, change);
    }
    offerIfReady(self);
}

- (void)waitUntilFinished {
    // An observer that is being told of the end may ask too, and cannot wait for the rest of it.
    if (self.isFinished && (!_isFinished || _starter == pthread_self())) {
        return endIfFinished(self);
    }
    while (const dispatch_block_t task = taskAheadOf(self)) {
        if (!runtime::runAwaitedTask((__bridge void*)task)) {
            break;
        }
    }
    const std::lock_guard guard(queuesMutex);
    while (_progress != Progress::Over) {
        _ended.wait(queuesMutex);
    }
}

- (BOOL)isReady {
    const std::lock_guard guard(queuesMutex);
    return _awaited == 0 || _isCancelled;
}

- (BOOL)isExecuting {
    return _isExecuting;
}

- (BOOL)isFinished {
    return _isFinished;
}

- (BOOL)isCancelled {
    return _isCancelled;
}

- (BOOL)isAsynchronous {
    return NO;
}

- (BOOL)isConcurrent {
    return NO;
}

- (NSOperationQueuePriority)queuePriority {
    return _priority;
}

- (void)setQueuePriority:(NSOperationQueuePriority)wanted {
    constexpr NSInteger step = NSOperationQueuePriorityHigh;
    const NSInteger priority = std::clamp<NSInteger>(wanted / step, -2, 2) * step;
    const std::lock_guard guard(queuesMutex);
    if (_priority.exchange(static_cast<NSOperationQueuePriority>(priority)) != priority &&
        _progress == Progress::InLine) {
        auto entry = _queue->_line.extract(_place);
        entry.key() = _place = {~priority, ++_queue->_lastAge};
        _queue->_line.insert(std::move(entry));
    }
}

- (void)addDependency:(NSOperation*)operation {
    if (!checkInstance(self, _cmd, operation, NSOperation.class)) {
        return;
    }
    announce(self, {@"isReady", @"dependencies"}, [&] {
        const std::lock_guard guard(queuesMutex);
        static uint64_t number = 0;
        if (_dependencyNumbers.emplace((__bridge void*)operation, ++number).second) {
            _dependencies[number] = operation;
            if (!operation->_isEnding) {
                operation->_dependents[number] = self;
                ++_awaited;
            }
        }
    });
}

- (void)removeDependency:(NSOperation*)operation {
    announce(self, {@"isReady", @"dependencies"}, [&] {
        const std::lock_guard guard(queuesMutex);
        if (const auto found = _dependencyNumbers.extract((__bridge void*)operation)) {
            _awaited -= operation->_dependents.erase(found.mapped());
            _dependencies.erase(found.mapped());
        }
    });
    offerIfReady(self);
}

- (NSArray<NSOperation*>*)dependencies {
    std::unique_lock lock(queuesMutex);
    Operations copy;
    for (const auto& numbered : _dependencies) {
        copy.push_back(numbered.second);
    }
    lock.unlock();
    return arrayOf(copy);
}

@end
