#include "frameworks/UIKit/private.hpp"

using namespace miniobjc::uikit;

@implementation UITabBarItem
@end

@implementation UITabBarController

- (NSArray*)viewControllers {
    return self.childViewControllers;
}
- (void)setViewControllers:(NSArray*)controllers {
    [self _setChildren:controllers];
}
- (UIViewController*)_shownChild {
    return self.selectedViewController;
}

- (UIViewController*)selectedViewController {
    return _selectedIndex < self.childViewControllers.count
               ? self.childViewControllers[_selectedIndex]
               : nil;
}

- (void)setSelectedIndex:(NSUInteger)index {
    _selectedIndex = index;
    setNeedsUpdate();
}

@end
