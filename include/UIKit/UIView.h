// Responders and views. A view owns its subviews and its gesture recognizers.
#pragma once

#include <UIKit/UIColor.h>

@class UIView, UIWindow, UIWindowScene, UIViewController, UIGestureRecognizer;

typedef NS_ENUM(NSInteger, NSTextAlignment) {
    NSTextAlignmentLeft,
    NSTextAlignmentCenter,
    NSTextAlignmentRight
};

typedef NS_ENUM(NSInteger, UIViewContentMode) {
    UIViewContentModeScaleToFill,
    UIViewContentModeScaleAspectFit,
    UIViewContentModeScaleAspectFill
};

typedef NS_OPTIONS(NSUInteger, UIViewAutoresizing) {
    UIViewAutoresizingNone = 0,
    UIViewAutoresizingFlexibleLeftMargin = 1 << 0,
    UIViewAutoresizingFlexibleWidth = 1 << 1,
    UIViewAutoresizingFlexibleRightMargin = 1 << 2,
    UIViewAutoresizingFlexibleTopMargin = 1 << 3,
    UIViewAutoresizingFlexibleHeight = 1 << 4,
    UIViewAutoresizingFlexibleBottomMargin = 1 << 5,
};

@interface UITouch : NSObject
@property (nonatomic, readonly) UIView* view;
@property (nonatomic, readonly) NSUInteger tapCount;
/// A tap is in the middle of its view.
- (CGPoint)locationInView:(UIView*)view;
@end

@interface UIEvent : NSObject
@property (nonatomic, readonly) NSSet<UITouch*>* allTouches;
@property (nonatomic, readonly) NSTimeInterval timestamp;
@end

@interface NSObject (UINibLoading)
- (void)awakeFromNib;
@end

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

@interface UIView : UIResponder
- (instancetype)initWithFrame:(CGRect)frame;
- (instancetype)initWithCoder:(NSCoder*)coder;
@property (nonatomic) CGRect frame, bounds;
@property (nonatomic) CGPoint center;
@property (nonatomic) NSInteger tag;
@property (nonatomic) CGFloat alpha;
@property (nonatomic, getter=isHidden) BOOL hidden;
@property (nonatomic, getter=isUserInteractionEnabled) BOOL userInteractionEnabled;
@property (nonatomic) BOOL clipsToBounds;
@property (nonatomic) UIViewContentMode contentMode;
@property (nonatomic) UIViewAutoresizing autoresizingMask;
@property (nonatomic, strong) UIColor *backgroundColor, *tintColor;
@property (nonatomic, readonly) CALayer* layer;

@property (nonatomic, readonly, weak) UIView* superview;
@property (nonatomic, readonly, copy) NSArray<__kindof UIView*>* subviews;
@property (nonatomic, readonly) UIWindow* window;
- (void)addSubview:(UIView*)view;
- (void)insertSubview:(UIView*)view atIndex:(NSInteger)index;
- (void)bringSubviewToFront:(UIView*)view;
- (void)removeFromSuperview;
- (void)willMoveToSuperview:(UIView*)superview;
- (void)didMoveToSuperview;
- (BOOL)isDescendantOfView:(UIView*)view;
- (__kindof UIView*)viewWithTag:(NSInteger)tag;
- (BOOL)endEditing:(BOOL)force;

@property (nonatomic, readonly, copy) NSArray<__kindof UIGestureRecognizer*>* gestureRecognizers;
- (void)addGestureRecognizer:(UIGestureRecognizer*)recognizer;
- (void)removeGestureRecognizer:(UIGestureRecognizer*)recognizer;

- (CGPoint)convertPoint:(CGPoint)point toView:(UIView*)view;
- (CGPoint)convertPoint:(CGPoint)point fromView:(UIView*)view;
- (BOOL)pointInside:(CGPoint)point withEvent:(UIEvent*)event;
- (UIView*)hitTest:(CGPoint)point withEvent:(UIEvent*)event;

- (void)setNeedsLayout;
- (void)layoutIfNeeded;
- (void)layoutSubviews;
- (void)setNeedsDisplay;
- (void)drawRect:(CGRect)rect;
/// Text has no size here, so a view fits the size that it has.
- (CGSize)sizeThatFits:(CGSize)size;
- (void)sizeToFit;

/// The changes are made at once, and `completion` follows when the time is up.
+ (void)animateWithDuration:(NSTimeInterval)duration
                 animations:(void (^)(void))animations
                 completion:(void (^)(BOOL finished))completion;
+ (void)animateWithDuration:(NSTimeInterval)duration animations:(void (^)(void))animations;
@end

@interface UIWindow : UIView
- (instancetype)initWithWindowScene:(UIWindowScene*)scene;
@property (nonatomic, weak) UIWindowScene* windowScene;
@property (nonatomic, strong) UIViewController* rootViewController;
@property (nonatomic, readonly, getter=isKeyWindow) BOOL keyWindow;
- (void)makeKeyAndVisible;
@end

@interface UILabel : UIView
@property (nonatomic, copy) NSString* text;
@property (nonatomic, strong) UIFont* font;
@property (nonatomic, strong) UIColor* textColor;
@property (nonatomic) NSTextAlignment textAlignment;
@property (nonatomic) NSInteger numberOfLines;
@property (nonatomic) BOOL adjustsFontSizeToFitWidth;
@end

@interface UIImageView : UIView
- (instancetype)initWithImage:(UIImage*)image;
@property (nonatomic, strong) UIImage* image;
@end

@protocol UIScrollViewDelegate <NSObject>
@end

@interface UIScrollView : UIView
@property (nonatomic, weak) id<UIScrollViewDelegate> delegate;
@property (nonatomic) CGSize contentSize;
@property (nonatomic) CGPoint contentOffset;
@property (nonatomic) UIEdgeInsets contentInset;
@property (nonatomic, getter=isPagingEnabled) BOOL pagingEnabled;
@end

@interface UITextView : UIScrollView
@property (nonatomic, getter=isEditable) BOOL editable;
@property (nonatomic, copy) NSString* text;
@property (nonatomic, strong) UIFont* font;
@property (nonatomic, strong) UIColor* textColor;
@end
