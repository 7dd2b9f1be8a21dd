#import <Foundation/NSNotificationQueue.h>

#include <algorithm>
#include <list>

#include "frameworks/Foundation/support.hpp"

using namespace miniobjc::frameworks;

namespace {

/// Each has a run-loop observer of its own, which posts it.
struct QueuedNotification {
    NSNotification* notification;
    id observer;
};

bool matches(NSNotification* one, NSNotification* other, NSUInteger mask) {
    return mask != NSNotificationNoCoalescing &&
           ((mask & NSNotificationCoalescingOnName) == 0 || [one.name isEqual:other.name]) &&
           ((mask & NSNotificationCoalescingOnSender) == 0 || one.object == other.object);
}

}  // namespace

@implementation NSNotificationQueue {
    NSNotificationCenter* _center;
    std::list<QueuedNotification> _waiting;
}

+ (NSNotificationQueue*)defaultQueue {
    NSMutableDictionary* ofThread = NSThread.currentThread.threadDictionary;
    NSString* key = @"NSDefaultNotificationQueue";
    return ofThread[key] = ofThread[key] ?: [NSNotificationQueue new];
}

- (instancetype)init {
    return [self initWithNotificationCenter:NSNotificationCenter.defaultCenter];
}

- (instancetype)initWithNotificationCenter:(NSNotificationCenter*)center {
    if ((self = [super init])) {
        _center = center;
    }
    return self;
}

- (void)dealloc {
    for (const QueuedNotification& each : _waiting) {
        CFRunLoopObserverInvalidate((__bridge CFRunLoopObserverRef)each.observer);
    }
}

- (void)enqueueNotification:(NSNotification*)notification postingStyle:(NSPostingStyle)style {
    [self enqueueNotification:notification
                 postingStyle:style
                 coalesceMask:NSNotificationCoalescingOnName | NSNotificationCoalescingOnSender
                     forModes:nil];
}

- (void)enqueueNotification:(NSNotification*)notification
               postingStyle:(NSPostingStyle)style
               coalesceMask:(NSNotificationCoalescing)mask
                   forModes:(NSArray*)modes {
    if (!checkInstance(self, _cmd, notification, NSNotification.class)) {
        return;
    }
    if (style == NSPostNow) {
        [self dequeueNotificationsMatching:notification coalesceMask:mask];
        [_center postNotification:notification];
        return;
    }
    if (mask != NSNotificationNoCoalescing &&
        std::any_of(_waiting.begin(), _waiting.end(), [&](const QueuedNotification& each) {
            return matches(each.notification, notification, mask);
        })) {
        return;
    }
    const auto place = _waiting.insert(_waiting.end(), {notification, nil});
    __weak NSNotificationQueue* weakSelf = self;
    const CFOptionFlags when =
        style == NSPostASAP ? kCFRunLoopBeforeTimers | kCFRunLoopBeforeWaiting | kCFRunLoopExit
                            : kCFRunLoopBeforeWaiting;
    CFRunLoopObserverRef observer =
        CFRunLoopObserverCreateWithHandler(nullptr, when, false, style == NSPostASAP ? 0 : 1,
                                           ^(CFRunLoopObserverRef, CFRunLoopActivity) {
                                               if (NSNotificationQueue* queue = weakSelf) {
                                                   queue->_waiting.erase(place);
                                                   [queue->_center postNotification:notification];
                                               }
                                           });
    place->observer = (__bridge_transfer id)observer;
    for (NSString* mode in modes ?: @[ NSDefaultRunLoopMode ]) {
        CFRunLoopAddObserver(CFRunLoopGetCurrent(), observer, (__bridge CFStringRef)mode);
    }
}

- (void)dequeueNotificationsMatching:(NSNotification*)notification coalesceMask:(NSUInteger)mask {
    _waiting.remove_if([&](const QueuedNotification& each) {
        const bool isMatch = matches(each.notification, notification, mask);
        if (isMatch) {
            CFRunLoopObserverInvalidate((__bridge CFRunLoopObserverRef)each.observer);
        }
        return isMatch;
    });
}

@end
