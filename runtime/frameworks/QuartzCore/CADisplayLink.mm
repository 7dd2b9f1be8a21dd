#import <QuartzCore/CADisplayLink.h>

#include <algorithm>

#include "frameworks/CoreFoundation/run_loop.hpp"
#include "frameworks/Foundation/support.hpp"

using namespace miniobjc::frameworks;

constexpr NSInteger framesPerSecond = 60;

@interface CADisplayLink ()
@property id target;
@end

@implementation CADisplayLink {
    LoopItem _item;
    SEL _selector;
    NSInteger _frames;
}

+ (CADisplayLink*)displayLinkWithTarget:(id)target selector:(SEL)selector {
    if (!checkAction(self, _cmd, selector)) {
        return nil;
    }
    CADisplayLink* link = [self new];
    link->_target = target;
    link->_selector = selector;
    link->_frameInterval = 1;
    link->_item.prepare(link, ItemKind::Timer, true, ^(CADisplayLink* due, CFRunLoopActivity) {
        [due showFrame];
    });
    link->_item.interval = 1.0 / framesPerSecond;
    link->_item.didInvalidate = [](id invalid) { [invalid setTarget:nil]; };
    link.paused = NO;
    return link;
}

- (void)showFrame {
    const NSInteger step = std::max<NSInteger>(_frameInterval, 1);
    if (_frames++ % step == 0) {
        _duration = _item.interval;
        _timestamp = uptime();
        _targetTimestamp = _timestamp + step * _duration;
        sendToTarget(self.target, _selector, self);
    }
}

- (void)addToRunLoop:(NSRunLoop*)loop forMode:(NSRunLoopMode)mode {
    if (checkInstance(self, _cmd, loop, NSRunLoop.class)) {
        loopOf(loop).add(_item, mode);
    }
}

- (void)removeFromRunLoop:(NSRunLoop*)loop forMode:(NSRunLoopMode)mode {
    if (checkInstance(self, _cmd, loop, NSRunLoop.class)) {
        loopOf(loop).remove(_item, mode);
    }
}

- (void)invalidate {
    _item.invalidate();
}

- (void)setPaused:(BOOL)paused {
    _paused = paused;
    _item.fireIn(paused ? INFINITY : _item.interval);
}

- (void)setPreferredFramesPerSecond:(NSInteger)count {
    _preferredFramesPerSecond = count;
    _frameInterval = count > 0 ? std::max<NSInteger>(framesPerSecond / count, 1) : 1;
}

@end
