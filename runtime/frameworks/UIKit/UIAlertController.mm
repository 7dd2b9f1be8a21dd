#include "frameworks/UIKit/private.hpp"

using namespace miniobjc::uikit;

@interface UIAlertAction ()
@property (nonatomic, copy) void (^handler)(UIAlertAction*);
@end

@implementation UIAlertAction

+ (instancetype)actionWithTitle:(NSString*)title
                          style:(UIAlertActionStyle)style
                        handler:(void (^)(UIAlertAction*))handler {
    UIAlertAction* action = [self new];
    action->_title = [title copy];
    action->_style = style;
    action.handler = handler;
    return action;
}

@end

@implementation UIAlertController

+ (instancetype)alertControllerWithTitle:(NSString*)title
                                 message:(NSString*)message
                          preferredStyle:(UIAlertControllerStyle)style {
    UIAlertController* alert = [self new];
    alert.title = title;
    alert.message = message;
    alert->_actions = @[];
    return alert;
}

- (void)addAction:(UIAlertAction*)action {
    _actions = [_actions ?: @[] arrayByAddingObject:action];
}

- (void)viewDidAppear:(BOOL)animated {
    [super viewDidAppear:animated];
    note(@"alert: %@%s%@", self.title ?: @"", self.title != nil && _message != nil ? ": " : "",
         _message ?: @"");
}

- (void)_choose {
    UIAlertAction* chosen = nil;
    for (UIAlertAction* action in _actions) {
        chosen = chosen == nil || chosen.style == UIAlertActionStyleCancel ? action : chosen;
    }
    if (chosen != nil) {
        [self dismissViewControllerAnimated:YES
                                 completion:^{
                                     if (chosen.handler != nil) {
                                         chosen.handler(chosen);
                                     }
                                 }];
    }
}

@end

@implementation UIAlertView {
    NSInteger _chosenIndex;
}

- (instancetype)initWithTitle:(NSString*)title
                      message:(NSString*)message
                     delegate:(id)delegate
            cancelButtonTitle:(NSString*)cancel
            otherButtonTitles:(NSString*)first, ... {
    if ((self = [self initWithFrame:CGRectZero])) {
        _title = [title copy];
        _message = [message copy];
        _delegate = delegate;
        _chosenIndex = cancel != nil && first != nil ? 1 : 0;
    }
    return self;
}

- (void)show {
    UIAlertController* alert =
        [UIAlertController alertControllerWithTitle:_title
                                            message:_message
                                     preferredStyle:UIAlertControllerStyleAlert];
    [alert addAction:[UIAlertAction actionWithTitle:nil
                                              style:UIAlertActionStyleDefault
                                            handler:^(UIAlertAction*) {
                                                if ([self.delegate respondsToSelector:@selector
                                                                   (alertView:
                                                                       clickedButtonAtIndex:)]) {
                                                    [self.delegate alertView:self
                                                        clickedButtonAtIndex:self->_chosenIndex];
                                                }
                                            }]];
    UIViewController* front = UIApplication.sharedApplication.keyWindow.rootViewController;
    while (front.presentedViewController != nil) {
        front = front.presentedViewController;
    }
    [front presentViewController:alert animated:YES completion:nil];
}

@end
