#include <algorithm>

#include "frameworks/UIKit/private.hpp"

@implementation UISlider

- (void)_setDefaults {
    [super _setDefaults];
    _maximumValue = 1;
}

- (float)value {
    return std::max(_minimumValue, std::min(_value, _maximumValue));
}

@end

@implementation UIPageControl
@end

@implementation UIProgressView
@end

@implementation UIActivityIndicatorView

- (void)startAnimating {
    _animating = YES;
}
- (void)stopAnimating {
    _animating = NO;
}

@end
