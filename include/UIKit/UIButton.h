#pragma once

#include <UIKit/UIControl.h>

typedef NS_ENUM(NSInteger, UIButtonType) {
    UIButtonTypeCustom,
    UIButtonTypeSystem,
    UIButtonTypeContactAdd = 5,
    UIButtonTypeRoundedRect = UIButtonTypeSystem
};

@interface UIButton : UIControl
+ (instancetype)buttonWithType:(UIButtonType)type;
@property (nonatomic, readonly) UIButtonType buttonType;
@property (nonatomic, readonly) UILabel* titleLabel;
@property (nonatomic, readonly) NSString* currentTitle;
@property (nonatomic) UIEdgeInsets contentEdgeInsets;
- (void)setTitle:(NSString*)title forState:(UIControlState)state;
- (void)setTitleColor:(UIColor*)color forState:(UIControlState)state;
- (void)setImage:(UIImage*)image forState:(UIControlState)state;
- (void)setBackgroundImage:(UIImage*)image forState:(UIControlState)state;
- (NSString*)titleForState:(UIControlState)state;
- (UIColor*)titleColorForState:(UIControlState)state;
- (UIImage*)imageForState:(UIControlState)state;
- (UIImage*)backgroundImageForState:(UIControlState)state;
@end
