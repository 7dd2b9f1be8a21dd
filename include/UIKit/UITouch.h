#pragma once

#include <Foundation/Foundation.h>

@class UIView;

@interface UITouch : NSObject
@property (nonatomic, readonly) UIView* view;
@property (nonatomic, readonly) NSUInteger tapCount;
/// A tap is in the middle of its view.
- (CGPoint)locationInView:(UIView*)view;
@end
