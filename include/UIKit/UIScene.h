#pragma once

#include <UIKit/UIView.h>

@class UIScene;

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
