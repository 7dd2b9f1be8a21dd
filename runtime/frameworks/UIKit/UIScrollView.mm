#import <UIKit/UIScrollView.h>

@implementation UIScrollView
@end
