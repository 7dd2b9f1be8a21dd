#include "frameworks/UIKit/private.hpp"

@implementation UINavigationItem
@end

@implementation UINavigationBar
@end

@implementation UINavigationController {
    UINavigationBar* _navigationBar;
}

- (instancetype)initWithRootViewController:(UIViewController*)root {
    if ((self = [self initWithNibName:nil bundle:nil])) {
        [self pushViewController:root animated:NO];
    }
    return self;
}

- (NSArray*)viewControllers {
    return self.childViewControllers;
}
- (void)setViewControllers:(NSArray*)controllers {
    [self _setChildren:controllers];
}
- (UIViewController*)topViewController {
    return self.childViewControllers.lastObject;
}
- (UIViewController*)_shownChild {
    return self.topViewController;
}
- (UINavigationBar*)navigationBar {
    return _navigationBar = _navigationBar ?: [UINavigationBar new];
}

- (void)pushViewController:(UIViewController*)controller animated:(BOOL)animated {
    if (controller.parentViewController == self) {
        [NSException
             raise:NSInvalidArgumentException
            format:
                @"Pushing the same view controller instance more than once is not supported (%@)",
                controller];
    } else if (controller != nil) {
        [self _setChildren:[self.childViewControllers arrayByAddingObject:controller]];
    }
}

/// Returns those that were popped, or nil.
- (NSArray*)_popToCount:(NSUInteger)count {
    NSArray* stack = self.childViewControllers;
    if (count == 0 || count >= stack.count) {
        return nil;
    }
    [self _setChildren:[stack subarrayWithRange:NSMakeRange(0, count)]];
    return [stack subarrayWithRange:NSMakeRange(count, stack.count - count)];
}

- (UIViewController*)popViewControllerAnimated:(BOOL)animated {
    return [self _popToCount:self.childViewControllers.count - 1].firstObject;
}
- (NSArray*)popToRootViewControllerAnimated:(BOOL)animated {
    return [self _popToCount:1];
}

- (NSArray*)popToViewController:(UIViewController*)controller animated:(BOOL)animated {
    return [self _popToCount:[self.childViewControllers indexOfObject:controller] + 1];
}

@end
