// The screen of an iPhone 8: 375 by 667 points.
#pragma once

#include <Foundation/Foundation.h>

@interface UIScreen : NSObject
@property (class, readonly) UIScreen* mainScreen;
@property (nonatomic, readonly) CGRect bounds;
@property (nonatomic, readonly) CGFloat scale;
@end
