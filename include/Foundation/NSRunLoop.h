// A thread's run loop, and messages that are sent later by it.
#pragma once

#include <CoreFoundation/CFRunLoop.h>
#include <Foundation/NSArray.h>
#include <Foundation/NSDate.h>

NS_ASSUME_NONNULL_BEGIN

@class NSPort, NSTimer;

typedef NSString* NSRunLoopMode;
FOUNDATION_EXPORT NSRunLoopMode const NSDefaultRunLoopMode;
FOUNDATION_EXPORT NSRunLoopMode const NSRunLoopCommonModes;

@interface NSRunLoop : NSObject

@property (class, readonly, strong) NSRunLoop* currentRunLoop;
@property (class, readonly, strong) NSRunLoop* mainRunLoop;
@property (nullable, readonly, copy) NSRunLoopMode currentMode;
- (CFRunLoopRef)getCFRunLoop CF_RETURNS_NOT_RETAINED;

- (void)addTimer:(NSTimer*)timer forMode:(NSRunLoopMode)mode;
- (void)addPort:(NSPort*)port forMode:(NSRunLoopMode)mode;
- (void)removePort:(NSPort*)port forMode:(NSRunLoopMode)mode;

- (void)performBlock:(void (^)(void))block;
- (void)performInModes:(NSArray<NSRunLoopMode>*)modes block:(void (^)(void))block;

/// Returns after a source, at the date or when stopped; timers do not end it. NO if the mode is
/// empty. Only the loop's own thread may run it.
- (BOOL)runMode:(NSRunLoopMode)mode beforeDate:(NSDate*)limit;
/// These run the default mode again and again, so CFRunLoopStop does not end them.
- (void)runUntilDate:(NSDate*)limit;
- (void)run;

@end

/// Each sets a timer in this thread's run loop, which retains the receiver and the argument.
@interface NSObject (NSDelayedPerforming)
- (void)performSelector:(SEL)selector
             withObject:(nullable id)argument
             afterDelay:(NSTimeInterval)delay;
- (void)performSelector:(SEL)selector
             withObject:(nullable id)argument
             afterDelay:(NSTimeInterval)delay
                inModes:(NSArray<NSRunLoopMode>*)modes;
+ (void)cancelPreviousPerformRequestsWithTarget:(id)target;
/// Arguments are compared by -isEqual:.
+ (void)cancelPreviousPerformRequestsWithTarget:(id)target
                                       selector:(SEL)selector
                                         object:(nullable id)argument;
@end

NS_ASSUME_NONNULL_END
