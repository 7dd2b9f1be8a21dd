#include <algorithm>
#include <utility>

#include "frameworks/UIKit/private.hpp"

using namespace miniobjc::uikit;

@implementation NSObject (UINibLoading)
- (void)awakeFromNib {
}
@end

@implementation UIView {
    NSMutableArray<UIView*>* _subviews;
    NSMutableArray<UIGestureRecognizer*>* _gestureRecognizers;
    CGPoint _boundsOrigin;
    BOOL _isLaidOut, _isDrawn;
}

/// Neither initializer calls the other, so that a subclass sees just one of them.
- (instancetype)_initWithFrame:(CGRect)frame __attribute__((objc_method_family(init))) {
    if ((self = [super init])) {
        _frame = frame;
        _alpha = 1;
        _layer = [CALayer new];
        _subviews = [NSMutableArray new];
        _gestureRecognizers = [NSMutableArray new];
        _userInteractionEnabled = YES;
        [self _setDefaults];
    }
    return self;
}

- (instancetype)init {
    return [self initWithFrame:CGRectZero];
}
- (instancetype)initWithFrame:(CGRect)frame {
    return [self _initWithFrame:frame];
}
- (instancetype)initWithCoder:(NSCoder*)coder {
    return [self _initWithFrame:CGRectZero];
}
- (void)_setDefaults {
}
- (void)_tap {
}

- (NSString*)description {
    return [NSString stringWithFormat:@"<%@: %p; frame = (%g %g; %g %g); layer = %@>", self.class,
                                      self, _frame.origin.x, _frame.origin.y, _frame.size.width,
                                      _frame.size.height, _layer];
}

- (UIResponder*)nextResponder {
    return (UIResponder*)__viewDelegate ?: _superview;
}

// ---- Geometry

- (void)setFrame:(CGRect)frame {
    if (!CGSizeEqualToSize(std::exchange(_frame, frame).size, frame.size)) {
        [self setNeedsLayout];
    }
}

- (CGRect)bounds {
    return {_boundsOrigin, _frame.size};
}
- (CGPoint)center {
    return CGPointMake(CGRectGetMidX(_frame), CGRectGetMidY(_frame));
}

- (void)setBounds:(CGRect)bounds {
    const CGPoint center = self.center;
    _boundsOrigin = bounds.origin;
    _frame.size = bounds.size;
    self.center = center;
    [self setNeedsLayout];
}

- (void)setCenter:(CGPoint)center {
    _frame.origin =
        CGPointMake(center.x - _frame.size.width / 2, center.y - _frame.size.height / 2);
}

/// Where its own (0, 0) is in the outermost view. For nil, that is (0, 0).
static CGPoint outermostOrigin(UIView* view) {
    CGPoint origin{};
    for (; view != nil; view = view->_superview) {
        origin.x += view->_frame.origin.x - view->_boundsOrigin.x;
        origin.y += view->_frame.origin.y - view->_boundsOrigin.y;
    }
    return origin;
}

static CGPoint converted(CGPoint point, UIView* from, UIView* to) {
    return CGPointMake(point.x + outermostOrigin(from).x - outermostOrigin(to).x,
                       point.y + outermostOrigin(from).y - outermostOrigin(to).y);
}

- (CGPoint)convertPoint:(CGPoint)point toView:(UIView*)view {
    return converted(point, self, view);
}
- (CGPoint)convertPoint:(CGPoint)point fromView:(UIView*)view {
    return converted(point, view, self);
}
- (BOOL)pointInside:(CGPoint)point withEvent:(UIEvent*)event {
    return CGRectContainsPoint(self.bounds, point);
}

- (UIView*)hitTest:(CGPoint)point withEvent:(UIEvent*)event {
    if (_hidden || !_userInteractionEnabled || _alpha < 0.01 ||
        ![self pointInside:point withEvent:event]) {
        return nil;
    }
    for (UIView* subview in self.subviews.reverseObjectEnumerator) {
        if (UIView* hit = [subview hitTest:converted(point, self, subview) withEvent:event]) {
            return hit;
        }
    }
    return self;
}

// ---- The tree

- (NSArray*)subviews {
    return [_subviews copy];
}
- (UIWindow*)window {
    return [self isKindOfClass:UIWindow.class] ? (UIWindow*)self : _superview.window;
}
- (BOOL)isDescendantOfView:(UIView*)view {
    return self == view || [_superview isDescendantOfView:view];
}
- (void)addSubview:(UIView*)view {
    [self _insert:view at:NSUIntegerMax];
}
- (void)insertSubview:(UIView*)view atIndex:(NSInteger)index {
    [self _insert:view at:index];
}
- (void)removeFromSuperview {
    [self _moveTo:nil at:0];
}
- (void)willMoveToSuperview:(UIView*)superview {
}
- (void)didMoveToSuperview {
}

- (void)bringSubviewToFront:(UIView*)view {
    if (view.superview == self) {
        [self _insert:view at:NSUIntegerMax];
    }
}

- (void)_insert:(UIView*)view at:(NSUInteger)index {
    if ([self isDescendantOfView:view]) {
        [NSException raise:NSInvalidArgumentException
                    format:@"Can't add self or an ancestor as subview"];
    }
    [view _moveTo:self at:index];
}

- (void)_moveTo:(UIView*)superview at:(NSUInteger)index {
    NS_VALID_UNTIL_END_OF_SCOPE UIView* view = self;  // Its superview may be its only owner.
    const bool isMove = superview != _superview;
    if (isMove) {
        [view willMoveToSuperview:superview];
    }
    if (UIView* former = _superview) {
        [former->_subviews removeObjectIdenticalTo:view];
    }
    _superview = superview;
    if (superview != nil) {
        [superview->_subviews insertObject:view
                                   atIndex:std::min(index, superview->_subviews.count)];
        [superview setNeedsLayout];
    }
    if (isMove) {
        [view didMoveToSuperview];
    }
}

- (UIView*)viewWithTag:(NSInteger)tag {
    UIView* found = _tag == tag ? self : nil;
    for (UIView* subview in _subviews) {
        found = found ?: [subview viewWithTag:tag];
    }
    return found;
}

- (BOOL)endEditing:(BOOL)force {
    id editor = UIApplication.sharedApplication._firstResponder;
    return ![editor isKindOfClass:UIView.class] || ![editor isDescendantOfView:self] ||
           [editor resignFirstResponder];
}

- (NSArray*)gestureRecognizers {
    return _gestureRecognizers.count > 0 ? [_gestureRecognizers copy] : nil;
}

- (void)addGestureRecognizer:(UIGestureRecognizer*)recognizer {
    [recognizer.view removeGestureRecognizer:recognizer];
    [_gestureRecognizers addObject:recognizer];
    recognizer.view = self;
}

- (void)removeGestureRecognizer:(UIGestureRecognizer*)recognizer {
    if (recognizer.view == self) {
        recognizer.view = nil;
        [_gestureRecognizers removeObjectIdenticalTo:recognizer];
    }
}

// ---- Layout

- (void)setNeedsLayout {
    _isLaidOut = NO;
    setNeedsUpdate();
}

- (void)setNeedsDisplay {
    _isDrawn = NO;
    setNeedsUpdate();
}

- (void)layoutIfNeeded {
    if (!_isLaidOut) {
        [__viewDelegate viewWillLayoutSubviews];
        [self layoutSubviews];
        [__viewDelegate viewDidLayoutSubviews];
        _isLaidOut = YES;  // Only now, or a layout that adds a subview would never end.
    }
    [self.subviews makeObjectsPerformSelector:@selector(layoutIfNeeded)];
}

- (void)_displayIfNeeded {
    if (!_hidden) {
        if (!std::exchange(_isDrawn, YES)) {
            [self drawRect:self.bounds];
        }
        [self.subviews makeObjectsPerformSelector:@selector(_displayIfNeeded)];
    }
}

- (void)layoutSubviews {
}
- (void)drawRect:(CGRect)rect {
}
- (CGSize)sizeThatFits:(CGSize)size {
    return _frame.size;
}
- (void)sizeToFit {
    self.frame = {_frame.origin, [self sizeThatFits:_frame.size]};
}

+ (void)animateWithDuration:(NSTimeInterval)duration animations:(void (^)(void))animations {
    [self animateWithDuration:duration animations:animations completion:nil];
}

+ (void)animateWithDuration:(NSTimeInterval)duration
                 animations:(void (^)(void))animations
                 completion:(void (^)(BOOL))completion {
    if (animations != nil) {
        animations();
    }
    if (completion != nil) {
        const auto delay = static_cast<int64_t>(std::clamp(duration, 0.0, 1e6) * NSEC_PER_SEC);
        dispatch_after(dispatch_time(DISPATCH_TIME_NOW, delay), dispatch_get_main_queue(), ^{
            completion(YES);
        });
    }
}

@end
