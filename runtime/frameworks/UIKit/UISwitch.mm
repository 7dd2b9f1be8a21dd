#include "frameworks/UIKit/private.hpp"

@implementation UISwitch

- (void)touchesEnded:(NSSet*)touches withEvent:(UIEvent*)event {
    self.on = !_on;
    [self _send:UIControlEventValueChanged withEvent:event];
    [super touchesEnded:touches withEvent:event];
}

@end
