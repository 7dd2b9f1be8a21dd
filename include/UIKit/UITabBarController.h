#pragma once

#include <UIKit/UIViewController.h>

@interface UITabBarItem : NSObject
@property (nonatomic, copy) NSString *title, *badgeValue;
@property (nonatomic, strong) UIImage *image, *selectedImage;
@end

@interface UITabBarController : UIViewController
@property (nonatomic, copy) NSArray<__kindof UIViewController*>* viewControllers;
@property (nonatomic) NSUInteger selectedIndex;
@property (nonatomic, readonly) __kindof UIViewController* selectedViewController;
@end
