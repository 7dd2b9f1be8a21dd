// Timers. A run loop retains a timer, and the timer its target or block, until it is invalidated.
// One that does not repeat is invalidated when it has fired.
#pragma once

#include <Foundation/NSDate.h>

NS_ASSUME_NONNULL_BEGIN

@interface NSTimer : NSObject

// These are in the default mode of this thread's run loop.
+ (NSTimer*)scheduledTimerWithTimeInterval:(NSTimeInterval)seconds
                                    target:(id)target
                                  selector:(SEL)selector
                                  userInfo:(nullable id)userInfo
                                   repeats:(BOOL)repeats;
+ (NSTimer*)scheduledTimerWithTimeInterval:(NSTimeInterval)seconds
                                   repeats:(BOOL)repeats
                                     block:(void (^)(NSTimer* timer))block;
+ (NSTimer*)scheduledTimerWithTimeInterval:(NSTimeInterval)seconds
                                invocation:(NSInvocation*)invocation
                                   repeats:(BOOL)repeats;

// These are in no run loop yet.
+ (NSTimer*)timerWithTimeInterval:(NSTimeInterval)seconds
                           target:(id)target
                         selector:(SEL)selector
                         userInfo:(nullable id)userInfo
                          repeats:(BOOL)repeats;
+ (NSTimer*)timerWithTimeInterval:(NSTimeInterval)seconds
                          repeats:(BOOL)repeats
                            block:(void (^)(NSTimer* timer))block;
+ (NSTimer*)timerWithTimeInterval:(NSTimeInterval)seconds
                       invocation:(NSInvocation*)invocation
                          repeats:(BOOL)repeats;
- (instancetype)initWithFireDate:(NSDate*)date
                        interval:(NSTimeInterval)seconds
                          target:(id)target
                        selector:(SEL)selector
                        userInfo:(nullable id)userInfo
                         repeats:(BOOL)repeats;
- (instancetype)initWithFireDate:(NSDate*)date
                        interval:(NSTimeInterval)seconds
                         repeats:(BOOL)repeats
                           block:(void (^)(NSTimer* timer))block;

/// Fires now, and leaves the schedule of a repeating timer as it is.
- (void)fire;
- (void)invalidate;

@property (readonly, getter=isValid) BOOL valid;
@property (copy) NSDate* fireDate;
/// 0 unless it repeats.
@property (readonly) NSTimeInterval timeInterval;
/// A timer may be this late, but no use is made of that.
@property NSTimeInterval tolerance;
@property (nullable, readonly, strong) id userInfo;

@end

NS_ASSUME_NONNULL_END
