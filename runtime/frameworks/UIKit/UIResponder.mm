#include "frameworks/UIKit/private.hpp"

@implementation UIResponder

- (UIResponder*)nextResponder {
    return nil;
}
- (BOOL)canBecomeFirstResponder {
    return NO;
}
- (BOOL)isFirstResponder {
    return UIApplication.sharedApplication._firstResponder == self;
}

- (BOOL)becomeFirstResponder {
    if (self.canBecomeFirstResponder) {
        UIApplication.sharedApplication._firstResponder = self;
    }
    return self.isFirstResponder;
}

- (BOOL)resignFirstResponder {
    if (self.isFirstResponder) {
        UIApplication.sharedApplication._firstResponder = nil;
    }
    return YES;
}

- (void)touchesBegan:(NSSet*)touches withEvent:(UIEvent*)event {
    [self.nextResponder touchesBegan:touches withEvent:event];
}
- (void)touchesMoved:(NSSet*)touches withEvent:(UIEvent*)event {
    [self.nextResponder touchesMoved:touches withEvent:event];
}
- (void)touchesEnded:(NSSet*)touches withEvent:(UIEvent*)event {
    [self.nextResponder touchesEnded:touches withEvent:event];
}
- (void)touchesCancelled:(NSSet*)touches withEvent:(UIEvent*)event {
    [self.nextResponder touchesCancelled:touches withEvent:event];
}

@end
