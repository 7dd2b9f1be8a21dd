#include "frameworks/UIKit/private.hpp"

@implementation UILabel

- (void)_setDefaults {
    self.userInteractionEnabled = NO;
    _textColor = UIColor.labelColor;
    _numberOfLines = 1;
}

@end
