// A queue starts an operation when that says that it is ready, and lets go of it when it says that
// it has finished. A subclass may answer those questions itself, so they are asked with no lock
// held.
#import <Foundation/NSOperation.h>

#import <objc/runtime.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <utility>

#include "core/base/cleanup.hpp"
#include "frameworks/Foundation/support.hpp"
#include "gcd/futex.hpp"
#include "gcd/run_loop_support.hpp"

using namespace miniobjc;
using namespace miniobjc::frameworks;

/// For all operations and queues, which refer to each other.
static constinit runtime::Mutex queuesMutex;
static thread_local constinit void* servedQueue = nullptr;

enum class Progress { Unqueued, Queued, InLine, Started, Over };
using Operations = std::vector<NSOperation*>;

@interface NSOperation () {
@package
    std::atomic<bool> _isExecuting, _isFinished, _isCancelled;
    bool _isObserved;
    // These are under the mutex.
    Progress _progress;
    runtime::Condition _ended;
    Operations _dependencies;
    std::size_t _awaited;  // Of those, how many are not over.
    std::vector<__weak NSOperation*> _dependents;
    NSOperationQueue* _queue;
    uint64_t _age;
}
@end

@interface NSOperationQueue () {
@package
    std::map<uint64_t, NSOperation*> _unfinished;                  // By age.
    std::map<std::pair<NSInteger, uint64_t>, NSOperation*> _line;  // By priority, then age.
    NSInteger _running;
    std::atomic<NSInteger> _limit;
    std::atomic<bool> _isSuspended;
    std::atomic<int> _holds;
    uint64_t _added;
    runtime::Condition _emptied;
}
- (void)startWhatMay;
@end

static NSArray* arrayOf(const Operations& operations) NS_RETURNS_RETAINED {
    return [[NSArray alloc] initWithObjects:operations.data() count:operations.size()];
}

static void offerIfReady(NSOperation* operation) {
    if (!operation.isReady) {
        return;
    }
    const NSInteger priority = operation.queuePriority;
    NSOperationQueue* queue = nil;
    {
        const std::lock_guard guard(queuesMutex);
        if (operation->_progress == Progress::Queued) {
            operation->_progress = Progress::InLine;
            queue = operation->_queue;
            queue->_line[{~priority, operation->_age}] = operation;
        }
    }
    [queue startWhatMay];
}

/// Tells those who observe what is in `queue`, which may be nil.
template <class Change>
static void changeOperations(NSOperationQueue* queue, Change change) {
    NSOperationQueue* observed = queue.observationInfo != nullptr ? queue : nil;
    [observed willChangeValueForKey:@"operations"];
    [observed willChangeValueForKey:@"operationCount"];
    change();
    [observed didChangeValueForKey:@"operationCount"];
    [observed didChangeValueForKey:@"operations"];
}

static NSOperationQueue* queueOf(NSOperation* operation) NS_RETURNS_RETAINED {
    const std::lock_guard guard(queuesMutex);
    return operation->_queue;
}

static void endIfFinished(NSOperation* operation) {
    if (!operation.isFinished) {
        return;
    }
    NS_VALID_UNTIL_END_OF_SCOPE NSOperationQueue* queue = nil;
    Operations freed;
    Progress before = Progress::Over;
    changeOperations(queueOf(operation), [&] {
        const std::lock_guard guard(queuesMutex);
        before = std::exchange(operation->_progress, Progress::Over);
        if (before == Progress::Over) {
            return;
        }
        for (NSOperation* dependent : operation->_dependents) {
            if (dependent != nil) {
                --dependent->_awaited;
                freed.push_back(dependent);
            }
        }
        operation->_dependents.clear();
        operation->_ended.notifyAll();
        if ((queue = operation->_queue)) {
            operation->_queue = nil;
            queue->_running -= before == Progress::Started ? 1 : 0;
            queue->_unfinished.erase(operation->_age);
            if (queue->_unfinished.empty()) {
                queue->_emptied.notifyAll();
            }
        }
    });
    if (before == Progress::Over) {
        return;
    }
    if (const auto completion = operation.completionBlock) {
        operation.completionBlock = nil;
        dispatch_async(dispatch_get_global_queue(0, 0), completion);
    }
    std::for_each(freed.begin(), freed.end(), offerIfReady);
    [queue startWhatMay];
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

- (void)set:(std::atomic<bool>&)flag to:(bool)value forKey:(NSString*)key {
    [self willChangeValueForKey:key];
    flag = value;
    [self didChangeValueForKey:key];
}

- (void)start {
    if (_isFinished) {
        return;
    }
    if (_isExecuting || !self.isReady) {
        return refuse(self, _cmd, ErrorKind::InvalidArgument,
                      _isExecuting ? "receiver is already executing"
                                   : "receiver is not yet ready to execute");
    }
    if (!self.isCancelled) {
        [self set:_isExecuting to:true forKey:@"isExecuting"];
        @autoreleasepool {
            [self main];
        }
        [self set:_isExecuting to:false forKey:@"isExecuting"];
    }
    [self set:_isFinished to:true forKey:@"isFinished"];
    endIfFinished(self);
}

- (void)main {
}

- (void)cancel {
    if (!_isCancelled && !self.isFinished) {
        [self set:_isCancelled to:true forKey:@"isCancelled"];
        offerIfReady(self);
    }
}

- (void)waitUntilFinished {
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

- (void)addDependency:(NSOperation*)operation {
    if (!checkInstance(self, _cmd, operation, NSOperation.class)) {
        return;
    }
    const std::lock_guard guard(queuesMutex);
    _dependencies.push_back(operation);
    if (operation->_progress != Progress::Over) {
        operation->_dependents.emplace_back(self);
        ++_awaited;
    }
}

- (void)removeDependency:(NSOperation*)operation {
    Operations dropped;
    {
        const std::lock_guard guard(queuesMutex);
        if (std::erase(_dependencies, operation) > 0) {
            _awaited -= std::erase_if(operation->_dependents, [&](NSOperation* dependent) {
                dropped.push_back(dependent);
                return dependent == self;
            });
        }
    }
    offerIfReady(self);
}

- (NSArray<NSOperation*>*)dependencies {
    std::unique_lock lock(queuesMutex);
    const Operations copy = _dependencies;
    lock.unlock();
    return arrayOf(copy);
}

@end

@implementation NSBlockOperation {
    NSMutableArray<dispatch_block_t>* _blocks;
}

+ (instancetype)blockOperationWithBlock:(void (^)(void))block {
    NSBlockOperation* operation = [self new];
    [operation addExecutionBlock:block];
    return operation;
}

- (void)addExecutionBlock:(void (^)(void))block {
    if (self.isExecuting || self.isFinished) {
        refuse(self, _cmd, ErrorKind::InvalidArgument,
               "blocks cannot be added after the operation has started executing or finished");
    } else if (checkBlock(self, _cmd, block)) {
        @synchronized(self) {
            _blocks = _blocks ?: [NSMutableArray new];
            [_blocks addObject:[block copy]];
        }
    }
}

- (NSArray*)executionBlocks {
    @synchronized(self) {
        return [[NSArray alloc] initWithArray:_blocks];
    }
}

- (void)main {
    NSArray<dispatch_block_t>* blocks = self.executionBlocks;
    const dispatch_group_t others = blocks.count > 1 ? dispatch_group_create() : nil;
    for (NSUInteger index = 1; index < blocks.count; ++index) {
        dispatch_group_async(others, dispatch_get_global_queue(0, 0), blocks[index]);
    }
    if (blocks.count > 0) {
        blocks[0]();
    }
    if (others != nil) {
        dispatch_group_wait(others, DISPATCH_TIME_FOREVER);
    }
    @synchronized(self) {
        _blocks = nil;  // So that a block which refers to its operation is no lasting cycle.
    }
}

@end

@implementation NSInvocationOperation {
    id _result;
}

- (instancetype)initWithTarget:(id)target selector:(SEL)selector object:(id)object {
    NSMethodSignature* signature = [target methodSignatureForSelector:selector];
    if (signature == nil) {
        return nil;
    }
    NSInvocation* invocation = [NSInvocation invocationWithMethodSignature:signature];
    invocation.target = target;
    invocation.selector = selector;
    if (signature.numberOfArguments > 2) {
        [invocation setArgument:&object atIndex:2];
    }
    return [self initWithInvocation:invocation];
}

- (instancetype)initWithInvocation:(NSInvocation*)invocation {
    if (!checkInstance(self, _cmd, invocation, NSInvocation.class) || !(self = [super init])) {
        return nil;
    }
    _invocation = invocation;
    [invocation retainArguments];
    return self;
}

- (void)main {
    [_invocation invoke];
    const char* type = _invocation.methodSignature.methodReturnType;
    if (*type == '@' || *type == '#') {
        __unsafe_unretained id returned = nil;
        [_invocation getReturnValue:&returned];
        _result = returned;
    } else if (const NSUInteger size = _invocation.methodSignature.methodReturnLength) {
        std::vector<char> bytes(size);
        [_invocation getReturnValue:bytes.data()];
        _result = [NSValue valueWithBytes:bytes.data() objCType:type];
    }
}

- (id)result {
    return self.isFinished ? _result : nil;
}

@end

@implementation NSOperationQueue

+ (NSOperationQueue*)mainQueue {
    static const void* const queue = [] {
        NSOperationQueue* made = [NSOperationQueue new];
        made.name = @"NSOperationQueue Main Queue";
        made.underlyingQueue = dispatch_get_main_queue();
        made.maxConcurrentOperationCount = 1;
        return CFBridgingRetain(made);
    }();
    return (__bridge NSOperationQueue*)queue;
}

+ (NSOperationQueue*)currentQueue {
    return (__bridge id)servedQueue ?: runtime::isMainThread() ? self.mainQueue : nil;
}

- (instancetype)init {
    if ((self = [super init])) {
        _limit = NSOperationQueueDefaultMaxConcurrentOperationCount;
        _qualityOfService = NSQualityOfServiceDefault;
    }
    return self;
}

- (void)addOperation:(NSOperation*)operation {
    if (!checkInstance(self, _cmd, operation, NSOperation.class)) {
        return;
    }
    Progress progress = Progress::Unqueued;
    changeOperations(self, [&] {
        const std::lock_guard guard(queuesMutex);
        progress = operation->_progress;
        if (progress == Progress::Unqueued) {
            _unfinished[++_added] = operation;
            operation->_age = _added;
            operation->_queue = self;
            operation->_progress = Progress::Queued;
        }
    });
    if (progress != Progress::Unqueued) {
        return refuse(self, _cmd, ErrorKind::InvalidArgument,
                      progress == Progress::Over ? "operation is finished and cannot be enqueued"
                                                 : "operation is already enqueued on a queue");
    }
    offerIfReady(operation);
}

- (void)addOperations:(NSArray<NSOperation*>*)operations waitUntilFinished:(BOOL)waits {
    // All are in line before any starts, so that their priorities count.
    ++_holds;
    @try {
        for (NSOperation* operation in operations) {
            [self addOperation:operation];
        }
    } @finally {
        --_holds;
        [self startWhatMay];
    }
    if (waits) {
        [operations makeObjectsPerformSelector:@selector(waitUntilFinished)];
    }
}

- (void)addOperationWithBlock:(void (^)(void))block {
    if (checkBlock(self, _cmd, block)) {
        NSBlockOperation* operation = [NSBlockOperation new];
        [operation addExecutionBlock:block];
        [self addOperation:operation];
    }
}

- (void)startWhatMay {
    const dispatch_queue_t underlying = self.underlyingQueue ?: dispatch_get_global_queue(0, 0);
    Operations taken;
    const std::lock_guard guard(queuesMutex);
    while (!_line.empty() && !_isSuspended && _holds == 0 && (_limit < 0 || _running < _limit)) {
        NSOperation* operation = taken.emplace_back(_line.begin()->second);
        _line.erase(_line.begin());
        if (operation->_progress == Progress::InLine) {  // Unless it has finished unasked.
            operation->_progress = Progress::Started;
            ++_running;
            dispatch_async(underlying, ^{
                [self run:operation];
            });
        }
    }
}

- (void)run:(NSOperation*)operation {
    if (!operation.isReady && !operation.isFinished) {  // It was given a dependency meanwhile.
        std::unique_lock lock(queuesMutex);
        if (operation->_progress == Progress::Started) {
            operation->_progress = Progress::Queued;
            --_running;
        }
        lock.unlock();
        offerIfReady(operation);
        return [self startWhatMay];
    }
    void* outer = std::exchange(servedQueue, (__bridge void*)self);
    const runtime::AtScopeEnd end{[&] { servedQueue = outer; }};
    [operation start];
    endIfFinished(operation);
}

- (void)cancelAllOperations {
    [self.operations makeObjectsPerformSelector:@selector(cancel)];
}

- (void)waitUntilAllOperationsAreFinished {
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
    _limit = count;
    [self startWhatMay];
}

- (BOOL)isSuspended {
    return _isSuspended;
}

- (void)setSuspended:(BOOL)suspended {
    _isSuspended = suspended;
    [self startWhatMay];
}

@end
