#import <UIKit/UIBarButtonItem.h>

@implementation UIBarButtonItem

- (instancetype)initWithBarButtonSystemItem:(UIBarButtonSystemItem)item
                                     target:(id)target
                                     action:(SEL)action {
    return [self initWithTitle:nil style:UIBarButtonItemStylePlain target:target action:action];
}

- (instancetype)initWithCustomView:(UIView*)view {
    if ((self = [super init])) {
        _customView = view;
    }
    return self;
}

- (instancetype)initWithTitle:(NSString*)title
                        style:(UIBarButtonItemStyle)style
                       target:(id)target
                       action:(SEL)action {
    if ((self = [super init])) {
        _title = [title copy];
        _style = style;
        _target = target;
        _action = action;
    }
    return self;
}

@end
