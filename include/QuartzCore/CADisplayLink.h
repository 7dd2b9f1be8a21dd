// A timer for a screen of 60 frames a second. A run loop retains the link, and the link its target,
// until -invalidate.
#pragma once

#include <QuartzCore/CABase.h>

NS_ASSUME_NONNULL_BEGIN

@interface CADisplayLink : NSObject

+ (CADisplayLink*)displayLinkWithTarget:(id)target selector:(SEL)selector;

- (void)addToRunLoop:(NSRunLoop*)loop forMode:(NSRunLoopMode)mode;
- (void)removeFromRunLoop:(NSRunLoop*)loop forMode:(NSRunLoopMode)mode;
- (void)invalidate;

@property (getter=isPaused, nonatomic) BOOL paused;
/// 0 is as many as the screen has.
@property (nonatomic) NSInteger preferredFramesPerSecond;
/// How many frames pass between calls.
@property (nonatomic) NSInteger frameInterval;

// These are 0 until the first call.
@property (readonly, nonatomic) CFTimeInterval timestamp;
@property (readonly, nonatomic) CFTimeInterval targetTimestamp;
@property (readonly, nonatomic) CFTimeInterval duration;

@end

NS_ASSUME_NONNULL_END
