#import <UIKit/UITextField.h>

@implementation UITextField {
    UILabel* _placeholderLabel;
}

- (BOOL)canBecomeFirstResponder {
    return self.enabled;
}
- (NSString*)text {
    return _text ?: @"";
}
- (NSString*)placeholder {
    return _placeholderLabel.text;
}

- (void)setPlaceholder:(NSString*)placeholder {
    _placeholderLabel = _placeholderLabel ?: [UILabel new];
    _placeholderLabel.text = placeholder;
}

@synthesize text = _text;

@end
