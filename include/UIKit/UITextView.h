#pragma once

#include <UIKit/UIScrollView.h>

@interface UITextView : UIScrollView
@property (nonatomic, getter=isEditable) BOOL editable;
@property (nonatomic, copy) NSString* text;
@property (nonatomic, strong) UIFont* font;
@property (nonatomic, strong) UIColor* textColor;
@end
