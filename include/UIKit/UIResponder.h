#pragma once

#include <UIKit/UIEvent.h>

@interface UIResponder : NSObject
@property (nonatomic, readonly) UIResponder* nextResponder;
@property (nonatomic, readonly) BOOL canBecomeFirstResponder, isFirstResponder;
- (BOOL)becomeFirstResponder;
- (BOOL)resignFirstResponder;
// Each of these passes the touches to the next responder.
- (void)touchesBegan:(NSSet<UITouch*>*)touches withEvent:(UIEvent*)event;
- (void)touchesMoved:(NSSet<UITouch*>*)touches withEvent:(UIEvent*)event;
- (void)touchesEnded:(NSSet<UITouch*>*)touches withEvent:(UIEvent*)event;
- (void)touchesCancelled:(NSSet<UITouch*>*)touches withEvent:(UIEvent*)event;
@end
