#include "frameworks/UIKit/private.hpp"

using namespace miniobjc::uikit;

@implementation UIGestureRecognizer {
    Actions* _targets;
}

- (instancetype)init {
    return [self initWithTarget:nil action:nullptr];
}

- (instancetype)initWithTarget:(id)target action:(SEL)action {
    if ((self = [super init])) {
        _enabled = YES;
        [self addTarget:target action:action];
    }
    return self;
}

- (void)addTarget:(id)target action:(SEL)action {
    if (target != nil && action != nullptr) {
        _targets = addingAction(_targets, target, action, UIControlEventAllEvents);
    }
}

- (void)removeTarget:(id)target action:(SEL)action {
    removeAction(_targets, target, action, UIControlEventAllEvents);
}

- (CGPoint)locationInView:(UIView*)view {
    return [[[UIEvent alloc] initWithTapOn:_view].allTouches.anyObject locationInView:view];
}

- (void)_enter:(UIGestureRecognizerState)state {
    _state = state;
    for (UIControlTargetAction* each in _targets) {
        if (each.events != 0) {
            sendAction(each.action, each.target, self, nil);
        }
    }
}

- (void)_recognize {
    id<UIGestureRecognizerDelegate> delegate = _delegate;
    if (!_enabled || ([delegate respondsToSelector:@selector(gestureRecognizerShouldBegin:)] &&
                      ![delegate gestureRecognizerShouldBegin:self])) {
        return;
    }
    if (![self isKindOfClass:UITapGestureRecognizer.class]) {
        [self _enter:UIGestureRecognizerStateBegan];
    }
    [self _enter:UIGestureRecognizerStateEnded];
    _state = UIGestureRecognizerStatePossible;
}

@end

@implementation UITapGestureRecognizer

- (instancetype)initWithTarget:(id)target action:(SEL)action {
    if ((self = [super initWithTarget:target action:action])) {
        _numberOfTapsRequired = _numberOfTouchesRequired = 1;
    }
    return self;
}

@end

@implementation UILongPressGestureRecognizer
@end

@implementation UIPanGestureRecognizer
@end
