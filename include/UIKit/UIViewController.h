// Controllers. Each owns its view, its children and what it presents. A change in which of them are
// shown takes effect in the run loop's next turn, and one that has left is kept until then.
#pragma once

#include <UIKit/UIControl.h>

@class UINavigationController, UITabBarController;

@interface UINavigationItem : NSObject
@property (nonatomic, copy) NSString* title;
@property (nonatomic, strong) UIBarButtonItem *leftBarButtonItem, *rightBarButtonItem;
@end

@interface UITabBarItem : NSObject
@property (nonatomic, copy) NSString *title, *badgeValue;
@property (nonatomic, strong) UIImage *image, *selectedImage;
@end

@interface UIStoryboard : NSObject
+ (UIStoryboard*)storyboardWithName:(NSString*)name bundle:(NSBundle*)bundle;
- (__kindof UIViewController*)instantiateInitialViewController;
- (__kindof UIViewController*)instantiateViewControllerWithIdentifier:(NSString*)identifier;
@end

@interface UIStoryboardSegue : NSObject
@property (nonatomic, readonly) NSString* identifier;
@property (nonatomic, readonly) __kindof UIViewController* sourceViewController;
@property (nonatomic, readonly) __kindof UIViewController* destinationViewController;
@end

/// Only with FullScreen does the presenting controller disappear.
typedef NS_ENUM(NSInteger, UIModalPresentationStyle) {
    UIModalPresentationAutomatic = -2,
    UIModalPresentationFullScreen = 0
};

typedef NS_OPTIONS(NSUInteger, UIRectEdge) {
    UIRectEdgeNone = 0,
    UIRectEdgeTop = 1,
    UIRectEdgeLeft = 2,
    UIRectEdgeBottom = 4,
    UIRectEdgeRight = 8,
    UIRectEdgeAll = 15,
};

@interface UIViewController : UIResponder
- (instancetype)initWithNibName:(NSString*)name bundle:(NSBundle*)bundle;
- (instancetype)initWithCoder:(NSCoder*)coder;
@property (nonatomic, copy) NSString* title;
@property (nonatomic, strong) UIView* view;
@property (nonatomic, readonly, getter=isViewLoaded) BOOL viewLoaded;
- (void)loadView;
- (void)loadViewIfNeeded;

- (void)viewDidLoad;
- (void)viewWillAppear:(BOOL)animated;
- (void)viewWillLayoutSubviews;
- (void)viewDidLayoutSubviews;
- (void)viewDidAppear:(BOOL)animated;
- (void)viewWillDisappear:(BOOL)animated;
- (void)viewDidDisappear:(BOOL)animated;
- (void)didReceiveMemoryWarning;
@property (nonatomic) UIRectEdge edgesForExtendedLayout;
@property (nonatomic) BOOL automaticallyAdjustsScrollViewInsets, hidesBottomBarWhenPushed;

@property (nonatomic, readonly, weak) UIViewController* parentViewController;
@property (nonatomic, readonly) NSArray<__kindof UIViewController*>* childViewControllers;
- (void)addChildViewController:(UIViewController*)child;
- (void)removeFromParentViewController;
- (void)willMoveToParentViewController:(UIViewController*)parent;
- (void)didMoveToParentViewController:(UIViewController*)parent;

@property (nonatomic, readonly) UIViewController *presentedViewController,
    *presentingViewController;
@property (nonatomic) UIModalPresentationStyle modalPresentationStyle;
- (void)presentViewController:(UIViewController*)controller
                     animated:(BOOL)animated
                   completion:(void (^)(void))completion;
- (void)dismissViewControllerAnimated:(BOOL)animated completion:(void (^)(void))completion;
- (void)showViewController:(UIViewController*)controller sender:(id)sender;

@property (nonatomic, readonly) UIStoryboard* storyboard;
- (void)performSegueWithIdentifier:(NSString*)identifier sender:(id)sender;
- (void)prepareForSegue:(UIStoryboardSegue*)segue sender:(id)sender;
@end

// In a category, as Apple has them, so that a subclass may have a property of the same name.
@interface UIViewController (Containers)
@property (nonatomic, readonly) UINavigationController* navigationController;
@property (nonatomic, readonly) UITabBarController* tabBarController;
@property (nonatomic, readonly) UINavigationItem* navigationItem;
@property (nonatomic, readonly) UITabBarItem* tabBarItem;
@end

@interface UINavigationBar : UIView
@property (nonatomic, getter=isTranslucent) BOOL translucent;
@property (nonatomic, strong) UIColor* barTintColor;
@end

@interface UINavigationController : UIViewController
- (instancetype)initWithRootViewController:(UIViewController*)root;
@property (nonatomic, copy) NSArray<__kindof UIViewController*>* viewControllers;
@property (nonatomic, readonly) UIViewController* topViewController;
@property (nonatomic, readonly) UINavigationBar* navigationBar;
- (void)pushViewController:(UIViewController*)controller animated:(BOOL)animated;
- (UIViewController*)popViewControllerAnimated:(BOOL)animated;
- (NSArray<__kindof UIViewController*>*)popToViewController:(UIViewController*)controller
                                                   animated:(BOOL)animated;
- (NSArray<__kindof UIViewController*>*)popToRootViewControllerAnimated:(BOOL)animated;
@end

@interface UITabBarController : UIViewController
@property (nonatomic, copy) NSArray<__kindof UIViewController*>* viewControllers;
@property (nonatomic) NSUInteger selectedIndex;
@property (nonatomic, readonly) __kindof UIViewController* selectedViewController;
@end

typedef NS_ENUM(NSInteger, UIAlertActionStyle) {
    UIAlertActionStyleDefault,
    UIAlertActionStyleCancel,
    UIAlertActionStyleDestructive
};
typedef NS_ENUM(NSInteger, UIAlertControllerStyle) {
    UIAlertControllerStyleActionSheet,
    UIAlertControllerStyleAlert
};

@interface UIAlertAction : NSObject
+ (instancetype)actionWithTitle:(NSString*)title
                          style:(UIAlertActionStyle)style
                        handler:(void (^)(UIAlertAction* action))handler;
@property (nonatomic, readonly) NSString* title;
@property (nonatomic, readonly) UIAlertActionStyle style;
@end

/// A tap chooses its first action that does not cancel, or else the one that does.
@interface UIAlertController : UIViewController
+ (instancetype)alertControllerWithTitle:(NSString*)title
                                 message:(NSString*)message
                          preferredStyle:(UIAlertControllerStyle)style;
@property (nonatomic, copy) NSString* message;
@property (nonatomic, readonly) NSArray<UIAlertAction*>* actions;
- (void)addAction:(UIAlertAction*)action;
@end

@class UIAlertView;

@protocol UIAlertViewDelegate <NSObject>
@optional
- (void)alertView:(UIAlertView*)alert clickedButtonAtIndex:(NSInteger)index;
@end

/// The older form of the same.
@interface UIAlertView : UIView
- (instancetype)initWithTitle:(NSString*)title
                      message:(NSString*)message
                     delegate:(id)delegate
            cancelButtonTitle:(NSString*)cancel
            otherButtonTitles:(NSString*)first, ... NS_REQUIRES_NIL_TERMINATION;
@property (nonatomic, weak) id delegate;
@property (nonatomic, copy) NSString *title, *message;
- (void)show;
@end
