// Locks and conditions. Each method that takes a date gives NO if the date comes first.
#pragma once

#include <pthread.h>

#include <Foundation/NSDate.h>

NS_ASSUME_NONNULL_BEGIN

@protocol NSLocking
- (void)lock;
- (void)unlock;
@end

/// A thread that locks it twice waits for another to unlock it, and says so in the log.
@interface NSLock : NSObject <NSLocking>
- (BOOL)tryLock;
- (BOOL)lockBeforeDate:(NSDate*)limit;
@property (nullable, copy) NSString* name;
@end

@interface NSRecursiveLock : NSObject <NSLocking>
- (BOOL)tryLock;
- (BOOL)lockBeforeDate:(NSDate*)limit;
@property (nullable, copy) NSString* name;
@end

@interface NSCondition : NSObject <NSLocking>
/// Unlocks, sleeps, and locks again. It may wake for no reason, so call it in a loop.
- (void)wait;
- (BOOL)waitUntilDate:(NSDate*)limit;
- (void)signal;
- (void)broadcast;
@property (nullable, copy) NSString* name;
@end

@interface NSConditionLock : NSObject <NSLocking>
- (instancetype)initWithCondition:(NSInteger)condition;
@property (readonly) NSInteger condition;
- (BOOL)tryLock;
- (BOOL)tryLockWhenCondition:(NSInteger)condition;
- (BOOL)lockBeforeDate:(NSDate*)limit;
- (void)lockWhenCondition:(NSInteger)condition;
- (BOOL)lockWhenCondition:(NSInteger)condition beforeDate:(NSDate*)limit;
- (void)unlockWithCondition:(NSInteger)condition;
@property (nullable, copy) NSString* name;
@end

NS_ASSUME_NONNULL_END
