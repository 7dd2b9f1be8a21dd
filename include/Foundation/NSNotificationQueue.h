// Notifications that a thread's run loop posts later.
#pragma once

#include <Foundation/NSNotification.h>
#include <Foundation/NSRunLoop.h>

NS_ASSUME_NONNULL_BEGIN

typedef NS_ENUM(NSUInteger, NSPostingStyle) {
    NSPostWhenIdle = 1,  // When the loop is about to sleep.
    NSPostASAP = 2,      // At the start of its next turn, or as it ends.
    NSPostNow = 3,
};

typedef NS_OPTIONS(NSUInteger, NSNotificationCoalescing) {
    NSNotificationNoCoalescing = 0,
    NSNotificationCoalescingOnName = 1,
    NSNotificationCoalescingOnSender = 2,
};

/// Each belongs to one thread.
@interface NSNotificationQueue : NSObject

@property (class, readonly, strong) NSNotificationQueue* defaultQueue;
- (instancetype)initWithNotificationCenter:(NSNotificationCenter*)center;

/// Coalesces on both the name and the sender.
- (void)enqueueNotification:(NSNotification*)notification postingStyle:(NSPostingStyle)style;
/// One that matches a waiting notification is dropped, unless it is to be posted now: then the
/// waiting one is.
- (void)enqueueNotification:(NSNotification*)notification
               postingStyle:(NSPostingStyle)style
               coalesceMask:(NSNotificationCoalescing)mask
                   forModes:(nullable NSArray<NSRunLoopMode>*)modes;
- (void)dequeueNotificationsMatching:(NSNotification*)notification coalesceMask:(NSUInteger)mask;

@end

NS_ASSUME_NONNULL_END
