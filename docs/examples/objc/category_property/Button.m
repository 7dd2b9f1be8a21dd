#import "Button.h"

#import <objc/message.h>

@implementation Button

- (void)click {
    ((void (*)(id, SEL, Button*))objc_msgSend)(self.target, self.action, self);
}

@end
