#import <Foundation/NSLock.h>

#import <objc/runtime.h>

#include <atomic>
#include <mutex>

#include "frameworks/CoreFoundation/run_loop.hpp"
#include "gcd/futex.hpp"

using miniobjc::frameworks::timeIn;
using miniobjc::runtime::Condition;
using miniobjc::runtime::Mutex;

static void complain(id lock, SEL selector, const char* problem) {
    NSLog(@"*** -[%s %s]: %s (%@ '%@')", object_getClassName(lock), sel_getName(selector), problem,
          lock, [lock name]);
}

static void lockOrComplain(Mutex& mutex, __unsafe_unretained id lock, SEL selector) {
    if (mutex.isHeldByThisThread()) {
        complain(lock, selector, "deadlock");
    }
    mutex.lock();
}

static void unlockOrComplain(Mutex& mutex, __unsafe_unretained id lock, SEL selector) {
    if (!mutex.unlock()) {
        complain(lock, selector, "unlocked when not locked");
    }
}

@implementation NSLock {
    Mutex _mutex;
}

- (void)lock {
    lockOrComplain(_mutex, self, _cmd);
}

- (BOOL)tryLock {
    return _mutex.tryLock();
}

- (BOOL)lockBeforeDate:(NSDate*)limit {
    return _mutex.lockBefore(timeIn(limit.timeIntervalSinceNow));
}

- (void)unlock {
    unlockOrComplain(_mutex, self, _cmd);
}

@end

@implementation NSRecursiveLock {
    Mutex _mutex;
    NSUInteger _depth;
}

- (void)lock {
    if (!_mutex.isHeldByThisThread()) {
        _mutex.lock();
    }
    ++_depth;
}

- (BOOL)tryLock {
    return (_mutex.isHeldByThisThread() || _mutex.tryLock()) && ++_depth;
}

- (BOOL)lockBeforeDate:(NSDate*)limit {
    return (_mutex.isHeldByThisThread() || _mutex.lockBefore(timeIn(limit.timeIntervalSinceNow))) &&
           ++_depth;
}

- (void)unlock {
    if (!_mutex.isHeldByThisThread()) {
        complain(self, _cmd, "unlocked from a thread which did not lock it");
    } else if (--_depth == 0) {
        _mutex.unlock();
    }
}

@end

@implementation NSCondition {
    Mutex _mutex;
    Condition _condition;
}

- (void)lock {
    lockOrComplain(_mutex, self, _cmd);
}

- (void)unlock {
    unlockOrComplain(_mutex, self, _cmd);
}

- (void)wait {
    _condition.wait(_mutex);
}

- (BOOL)waitUntilDate:(NSDate*)limit {
    return _condition.wait(_mutex, timeIn(limit.timeIntervalSinceNow));
}

- (void)signal {
    _condition.notifyOne();
}

- (void)broadcast {
    _condition.notifyAll();
}

@end

@implementation NSConditionLock {
    Mutex _mutex;  // Held only within a method.
    Condition _changed;
    bool _isLocked;
    std::atomic<NSInteger> _condition;
}

- (instancetype)initWithCondition:(NSInteger)condition {
    if ((self = [super init])) {
        _condition = condition;
    }
    return self;
}

- (NSInteger)condition {
    return _condition;
}

/// With no `condition`, any will do.
- (BOOL)lockWhen:(const NSInteger*)condition within:(NSTimeInterval)seconds {
    const dispatch_time_t deadline = timeIn(seconds);
    const std::lock_guard guard(_mutex);
    while (_isLocked || (condition != nullptr && *condition != _condition)) {
        if (!_changed.wait(_mutex, deadline)) {
            return NO;
        }
    }
    _isLocked = true;
    return YES;
}

- (void)lock {
    [self lockWhen:nullptr within:INFINITY];
}

- (BOOL)tryLock {
    return [self lockWhen:nullptr within:0];
}

- (BOOL)lockBeforeDate:(NSDate*)limit {
    return [self lockWhen:nullptr within:limit.timeIntervalSinceNow];
}

- (void)lockWhenCondition:(NSInteger)condition {
    [self lockWhen:&condition within:INFINITY];
}

- (BOOL)tryLockWhenCondition:(NSInteger)condition {
    return [self lockWhen:&condition within:0];
}

- (BOOL)lockWhenCondition:(NSInteger)condition beforeDate:(NSDate*)limit {
    return [self lockWhen:&condition within:limit.timeIntervalSinceNow];
}

- (void)unlock {
    [self unlockWithCondition:_condition];
}

- (void)unlockWithCondition:(NSInteger)condition {
    const std::lock_guard guard(_mutex);
    _condition = condition;
    _isLocked = false;
    _changed.notifyAll();
}

@end
