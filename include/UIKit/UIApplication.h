// The application, and its one scene.
#pragma once

#include <UIKit/UIViewController.h>

@class UIApplication, UIScene;

/// Starts the application, shows its first controller, taps it MINIOBJC_TAPS times (1), and exits
/// with 0 when nothing is left to do or after MINIOBJC_SECONDS (5).
UIKIT_EXTERN int UIApplicationMain(int argc, char* argv[], NSString* applicationClass,
                                   NSString* delegateClass);

/// One of the main run loop's common modes. Nothing scrolls, so only a program itself runs it.
UIKIT_EXTERN NSRunLoopMode const UITrackingRunLoopMode;
UIKIT_EXTERN NSNotificationName const UIApplicationDidFinishLaunchingNotification;
UIKIT_EXTERN NSNotificationName const UIApplicationDidBecomeActiveNotification;
// These never come to pass.
UIKIT_EXTERN NSNotificationName const UIApplicationDidEnterBackgroundNotification;
UIKIT_EXTERN NSNotificationName const UIApplicationDidReceiveMemoryWarningNotification;

typedef NSString* UIApplicationLaunchOptionsKey;
typedef NSString* UISceneSessionRole;

@interface UISceneSession : NSObject
@property (nonatomic, readonly) UISceneSessionRole role;
@end

@interface UISceneConnectionOptions : NSObject
@end

@interface UISceneConfiguration : NSObject
- (instancetype)initWithName:(NSString*)name sessionRole:(UISceneSessionRole)role;
@property (nonatomic, readonly) NSString* name;
@property (nonatomic, readonly) UISceneSessionRole role;
@property (nonatomic, strong) Class delegateClass;
@end

@protocol UISceneDelegate <NSObject>
@optional
- (void)scene:(UIScene*)scene
    willConnectToSession:(UISceneSession*)session
                 options:(UISceneConnectionOptions*)options;
- (void)sceneWillEnterForeground:(UIScene*)scene;
- (void)sceneDidBecomeActive:(UIScene*)scene;
@end

@protocol UIWindowSceneDelegate <UISceneDelegate>
@optional
@property (nonatomic, strong) UIWindow* window;
@end

@interface UIScene : UIResponder
@property (nonatomic, strong) id<UISceneDelegate> delegate;
@end

@interface UIWindowScene : UIScene
@end

@protocol UIApplicationDelegate <NSObject>
@optional
@property (nonatomic, strong) UIWindow* window;
- (BOOL)application:(UIApplication*)application
    willFinishLaunchingWithOptions:(NSDictionary*)options;
- (BOOL)application:(UIApplication*)application
    didFinishLaunchingWithOptions:(NSDictionary*)options;
- (void)applicationDidBecomeActive:(UIApplication*)application;
- (UISceneConfiguration*)application:(UIApplication*)application
    configurationForConnectingSceneSession:(UISceneSession*)session
                                   options:(UISceneConnectionOptions*)options;
@end

@interface UIApplication : UIResponder
@property (class, nonatomic, readonly) UIApplication* sharedApplication;
@property (nonatomic, weak) id<UIApplicationDelegate> delegate;
@property (nonatomic, readonly) UIWindow* keyWindow;
/// With no target, the action goes to the first responder from `sender` up that has it.
- (BOOL)sendAction:(SEL)action to:(id)target from:(id)sender forEvent:(UIEvent*)event;
/// Gives the touches to their views.
- (void)sendEvent:(UIEvent*)event;
@end
