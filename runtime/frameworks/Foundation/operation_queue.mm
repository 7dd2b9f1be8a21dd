#import <Foundation/NSOperation.h>

#include <algorithm>
#include <span>

#include "core/base/cleanup.hpp"
#include "frameworks/Foundation/operation_state.hpp"
#include "gcd/run_loop_support.hpp"

using namespace miniobjc;
using namespace miniobjc::frameworks;

@implementation NSOperationQueue

+ (NSOperationQueue*)mainQueue {
    static const void* const queue = [] {
        NSOperationQueue* made = [NSOperationQueue new];
        made.name = @"NSOperationQueue Main Queue";
        made.underlyingQueue = dispatch_get_main_queue();
        made.maxConcurrentOperationCount = 1;
        made.qualityOfService = NSQualityOfServiceUserInteractive;
        made->_isMain = true;
        return CFBridgingRetain(made);
    }();
    return (__bridge NSOperationQueue*)queue;
}

+ (NSOperationQueue*)currentQueue {
    return (__bridge id)runtime::operationQueueOfTask()
               ?: runtime::isMainThread() ? self.mainQueue
                                          : nil;
}

- (instancetype)init {
    if ((self = [super init])) {
        _tasks = dispatch_group_create();
        _limit = NSOperationQueueDefaultMaxConcurrentOperationCount;
        _quality = NSQualityOfServiceDefault;
    }
    return self;
}

/// Null if they may join a queue, and then they may join no other.
static const char* claimAll(std::span<NSOperation* const> operations) {
    const std::lock_guard guard(queuesMutex);
    for (std::size_t index = 0; index < operations.size(); ++index) {
        __unsafe_unretained NSOperation* each = operations[index];
        const char* problem = each->_isEnding ? "operation is finished and cannot be enqueued"
                              : each->_progress != Progress::Unqueued
                                  ? "operation is already enqueued on a queue"
                              : each->_isExecuting ? "operation is executing and cannot be enqueued"
                                                   : nullptr;
        if (problem != nullptr) {
            for (NSOperation* claimed : operations.first(index)) {
                claimed->_progress = Progress::Unqueued;
            }
            return problem;
        }
        each->_progress = Progress::Claimed;
    }
    return nullptr;
}

/// False if they are refused.
- (bool)enqueueAll:(std::span<NSOperation* const>)operations inMethod:(SEL)selector {
    for (NSOperation* operation : operations) {
        if (!checkInstance(self, selector, operation, NSOperation.class)) {
            return false;
        }
    }
    if (const char* problem = claimAll(operations)) {
        refuse(self, selector, ErrorKind::InvalidArgument, problem);
        return false;
    }
    announce(self, {@"operations", @"operationCount"}, [&] {
        const std::lock_guard guard(queuesMutex);
        for (NSOperation* operation : operations) {
            if (!operation->_isEnding) {
                operation->_age = ++_lastAge;
                _unfinished.emplace_hint(_unfinished.end(), _lastAge, operation);
                operation->_queue = self;
                operation->_progress = Progress::Queued;
            }
        }
    });
    std::for_each(operations.begin(), operations.end(), offerIfReady);
    return true;
}

- (void)addOperation:(NSOperation*)operation {
    [self enqueueAll:{&operation, 1} inMethod:_cmd];
}

- (void)addOperations:(NSArray<NSOperation*>*)operations waitUntilFinished:(BOOL)waits {
    Operations all;
    for (NSOperation* operation in operations) {
        all.push_back(operation);
    }
    // All are in line before any starts, so that their priorities count.
    bool areAdded = false;
    ++_holds;
    runtime::withCleanup([&] { areAdded = !all.empty() && [self enqueueAll:all inMethod:_cmd]; },
                         [&] {
                             --_holds;
                             [self startWhatMay];
                         });
    if (waits && areAdded) {
        for (NSOperation* operation : all) {
            [operation waitUntilFinished];
        }
    }
}

- (void)addOperationWithBlock:(void (^)(void))block {
    if (checkBlock(self, _cmd, block)) {
        NSBlockOperation* operation = [NSBlockOperation new];
        [operation addExecutionBlock:block];
        operation.qualityOfService = _quality;
        [self addOperation:operation];
    }
}

- (void)startWhatMay {
    Operations taken;
    const std::lock_guard guard(queuesMutex);
    while (!_line.empty() && !_isSuspended && _holds == 0 && (_limit < 0 || _running < _limit)) {
        NSOperation* operation = taken.emplace_back(_line.begin()->second);
        _line.erase(_line.begin());
        operation->_progress = Progress::Started;
        ++_running;
        const dispatch_block_t task = ^{
            [self runOperation:operation];
        };
        _newestTask = operation->_task = task;
        dispatch_group_async(_tasks, _underlying ?: dispatch_get_global_queue(0, 0), task);
    }
}

- (void)runOperation:(NSOperation*)operation {
    const bool isReady = operation.isReady;
    std::unique_lock lock(queuesMutex);
    if (_newestTask == operation->_task) {
        _newestTask = nil;
    }
    operation->_task = nil;  // Dispatch still has the block.
    if (operation->_isEnding) {
        return;
    }
    if (!isReady) {  // It was given a dependency meanwhile.
        operation->_progress = Progress::Queued;
        --_running;
        lock.unlock();
        offerIfReady(operation);
        return [self startWhatMay];
    }
    lock.unlock();
    void* outer = std::exchange(runtime::operationQueueOfTask(), (__bridge void*)self);
    const runtime::AtScopeEnd end{[&] { runtime::operationQueueOfTask() = outer; }};
    [operation start];
    endIfFinished(operation);
}

- (void)cancelAllOperations {
    [self.operations makeObjectsPerformSelector:@selector(cancel)];
}

- (void)waitUntilAllOperationsAreFinished {
    while (runtime::runAwaitedTask((__bridge void*)_tasks)) {
    }
    const std::lock_guard guard(queuesMutex);
    while (!_unfinished.empty()) {
        _emptied.wait(queuesMutex);
    }
}

- (NSArray<NSOperation*>*)operations {
    Operations copy;
    std::unique_lock lock(queuesMutex);
    for (const auto& [_, operation] : _unfinished) {
        copy.push_back(operation);
    }
    lock.unlock();
    return arrayOf(copy);
}

- (NSUInteger)operationCount {
    const std::lock_guard guard(queuesMutex);
    return _unfinished.size();
}

- (NSInteger)maxConcurrentOperationCount {
    return _limit;
}

- (void)setMaxConcurrentOperationCount:(NSInteger)count {
    if (count < NSOperationQueueDefaultMaxConcurrentOperationCount) {
        refuse(self, _cmd, ErrorKind::InvalidArgument,
               formatted("count (%ld) cannot be negative", count));
    } else if (!_isMain) {
        _limit = count;
        [self startWhatMay];
    }
}

- (BOOL)isSuspended {
    return _isSuspended;
}

- (void)setSuspended:(BOOL)suspended {
    _isSuspended = suspended && !_isMain;
    [self startWhatMay];
}

- (dispatch_queue_t)underlyingQueue {
    const std::lock_guard guard(queuesMutex);
    return _underlying;
}

- (void)setUnderlyingQueue:(dispatch_queue_t)queue {
    if (_isMain) {
        return;
    }
    if (self.operationCount > 0) {
        return refuse(self, _cmd, ErrorKind::InvalidArgument,
                      "operation queue must be empty in order to change underlying dispatch queue");
    }
    const std::lock_guard guard(queuesMutex);
    std::swap(_underlying, queue);  // The parameter goes after the mutex.
}

- (NSQualityOfService)qualityOfService {
    return _quality;
}

- (void)setQualityOfService:(NSQualityOfService)quality {
    if (!_isMain) {
        _quality = quality;
    }
}

- (NSString*)name {
    return self.givenName ?: [[NSString alloc] initWithFormat:@"NSOperationQueue %p", self];
}

- (void)setName:(NSString*)name {
    if (!_isMain) {
        self.givenName = name ?: @"";
    }
}

@end
