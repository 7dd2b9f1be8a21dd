#import <UIKit/UIScreen.h>

@implementation UIScreen

+ (UIScreen*)mainScreen {
    static UIScreen* const screen = [UIScreen new];
    return screen;
}

- (CGRect)bounds {
    return CGRectMake(0, 0, 375, 667);
}
- (CGFloat)scale {
    return 2;
}

@end
