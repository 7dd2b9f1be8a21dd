#pragma once

#include <UIKit/UIView.h>

@interface UIImageView : UIView
- (instancetype)initWithImage:(UIImage*)image;
@property (nonatomic, strong) UIImage* image;
@end
