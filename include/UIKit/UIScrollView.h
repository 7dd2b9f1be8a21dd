#pragma once

#include <UIKit/UIView.h>

@protocol UIScrollViewDelegate <NSObject>
@end

@interface UIScrollView : UIView
@property (nonatomic, weak) id<UIScrollViewDelegate> delegate;
@property (nonatomic) CGSize contentSize;
@property (nonatomic) CGPoint contentOffset;
@property (nonatomic) UIEdgeInsets contentInset;
@property (nonatomic, getter=isPagingEnabled) BOOL pagingEnabled;
@end

// For a program that imports this header alone.
#include <UIKit/UITextView.h>
