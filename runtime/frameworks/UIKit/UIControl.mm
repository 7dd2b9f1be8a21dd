#import <objc/message.h>

#include <algorithm>

#include "frameworks/UIKit/private.hpp"

using namespace miniobjc::uikit;

void miniobjc::uikit::sendAction(SEL action, id target, id sender, UIEvent* event) {
    reinterpret_cast<void (*)(id, SEL, id, id)>(objc_msgSend)(target, action, sender, event);
}

@interface UIControlTargetAction : NSObject
@property (nonatomic, weak) id target;
@property (nonatomic) SEL action;
@property (nonatomic) UIControlEvents events;
@end

@implementation UIControlTargetAction
@end

namespace {

using Actions = NSArray<UIControlTargetAction*>;

/// A new array, so that an action may change the list that is being sent.
Actions* adding(Actions* actions, id target, SEL action, UIControlEvents events) {
    for (UIControlTargetAction* each in actions) {
        if (each.target == target && each.action == action) {
            each.events |= events;
            return actions;
        }
    }
    UIControlTargetAction* added = [UIControlTargetAction new];
    added.target = target;
    added.action = action;
    added.events = events;
    return [actions ?: @[] arrayByAddingObject:added];
}

/// No target, or no action, matches any.
void remove(Actions* actions, id target, SEL action, UIControlEvents events) {
    for (UIControlTargetAction* each in actions) {
        if ((target == nil || each.target == target) &&
            (action == nullptr || each.action == action)) {
            each.events &= ~events;
        }
    }
}

}  // namespace

@implementation UIControl {
    Actions* _targetActions;
}

- (void)_setDefaults {
    _enabled = YES;
}

- (UIControlState)state {
    return (_highlighted ? UIControlStateHighlighted : 0) |
           (_enabled ? 0 : UIControlStateDisabled) | (_selected ? UIControlStateSelected : 0);
}

- (void)addTarget:(id)target action:(SEL)action forControlEvents:(UIControlEvents)events {
    _targetActions = adding(_targetActions, target, action, events);
}

- (void)removeTarget:(id)target action:(SEL)action forControlEvents:(UIControlEvents)events {
    remove(_targetActions, target, action, events);
}

- (void)sendActionsForControlEvents:(UIControlEvents)events {
    [self _send:events withEvent:nil];
}

- (void)_send:(UIControlEvents)events withEvent:(UIEvent*)event {
    for (UIControlTargetAction* each in _targetActions) {
        if ((each.events & events) != 0) {
            [self sendAction:each.action to:each.target forEvent:event];
        }
    }
}

- (void)sendAction:(SEL)action to:(id)target forEvent:(UIEvent*)event {
    [UIApplication.sharedApplication sendAction:action to:target from:self forEvent:event];
}

// A control keeps its touches to itself.
- (void)touchesBegan:(NSSet*)touches withEvent:(UIEvent*)event {
    [self _send:UIControlEventTouchDown withEvent:event];
}

- (void)touchesEnded:(NSSet*)touches withEvent:(UIEvent*)event {
    [self _send:UIControlEventTouchUpInside withEvent:event];
    [self _send:UIControlEventPrimaryActionTriggered withEvent:event];
}

- (void)_tap {
    if (self.enabled) {
        [[[UIEvent alloc] initWithTapOn:self] _deliver];
    }
}

@end

@implementation UIButton {
    NSMutableDictionary* _contentLookup;  // By state, and then by what it is.
}

+ (instancetype)buttonWithType:(UIButtonType)type {
    UIButton* button = [[self alloc] initWithFrame:CGRectZero];
    button->_buttonType = type;
    return button;
}

- (void)_setDefaults {
    [super _setDefaults];
    _titleLabel = [UILabel new];
    _contentLookup = [NSMutableDictionary new];
}

- (void)_set:(NSString*)key to:(id)value forState:(UIControlState)state {
    _contentLookup[@(state)] = _contentLookup[@(state)] ?: [NSMutableDictionary new];
    [_contentLookup[@(state)] setValue:value forKey:key];
    _titleLabel.text = self.currentTitle;
}

- (id)_get:(NSString*)key forState:(UIControlState)state {
    return _contentLookup[@(state)][key] ?: _contentLookup[@(UIControlStateNormal)][key];
}

- (void)setTitle:(NSString*)title forState:(UIControlState)state {
    [self _set:@"title" to:[title copy] forState:state];
}
- (void)setTitleColor:(UIColor*)color forState:(UIControlState)state {
    [self _set:@"color" to:color forState:state];
}
- (void)setImage:(UIImage*)image forState:(UIControlState)state {
    [self _set:@"image" to:image forState:state];
}
- (NSString*)titleForState:(UIControlState)state {
    return [self _get:@"title" forState:state];
}
- (UIColor*)titleColorForState:(UIControlState)state {
    return [self _get:@"color" forState:state];
}
- (UIImage*)imageForState:(UIControlState)state {
    return [self _get:@"image" forState:state];
}
- (void)setBackgroundImage:(UIImage*)image forState:(UIControlState)state {
    [self _set:@"background" to:image forState:state];
}
- (UIImage*)backgroundImageForState:(UIControlState)state {
    return [self _get:@"background" forState:state];
}
- (NSString*)currentTitle {
    return [self titleForState:self.state];
}

@end

@implementation UISwitch

- (void)touchesEnded:(NSSet*)touches withEvent:(UIEvent*)event {
    self.on = !_on;
    [self _send:UIControlEventValueChanged withEvent:event];
    [super touchesEnded:touches withEvent:event];
}

@end

@implementation UISlider

- (void)_setDefaults {
    [super _setDefaults];
    _maximumValue = 1;
}

- (float)value {
    return std::max(_minimumValue, std::min(_value, _maximumValue));
}

@end

@implementation UIPageControl
@end

@implementation UIProgressView
@end

@implementation UIActivityIndicatorView

- (void)startAnimating {
    _animating = YES;
}
- (void)stopAnimating {
    _animating = NO;
}

@end

@implementation UITextField {
    UILabel* _placeholderLabel;
}

- (BOOL)canBecomeFirstResponder {
    return self.enabled;
}
- (NSString*)text {
    return _text ?: @"";
}
- (NSString*)placeholder {
    return _placeholderLabel.text;
}

- (void)setPlaceholder:(NSString*)placeholder {
    _placeholderLabel = _placeholderLabel ?: [UILabel new];
    _placeholderLabel.text = placeholder;
}

@synthesize text = _text;

@end

@implementation UIBarButtonItem

- (instancetype)initWithBarButtonSystemItem:(UIBarButtonSystemItem)item
                                     target:(id)target
                                     action:(SEL)action {
    return [self initWithTitle:nil style:UIBarButtonItemStylePlain target:target action:action];
}

- (instancetype)initWithCustomView:(UIView*)view {
    if ((self = [super init])) {
        _customView = view;
    }
    return self;
}

- (instancetype)initWithTitle:(NSString*)title
                        style:(UIBarButtonItemStyle)style
                       target:(id)target
                       action:(SEL)action {
    if ((self = [super init])) {
        _title = [title copy];
        _style = style;
        _target = target;
        _action = action;
    }
    return self;
}

@end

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
        _targets = adding(_targets, target, action, UIControlEventAllEvents);
    }
}

- (void)removeTarget:(id)target action:(SEL)action {
    remove(_targets, target, action, UIControlEventAllEvents);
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
