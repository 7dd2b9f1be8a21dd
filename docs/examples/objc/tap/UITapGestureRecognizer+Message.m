#import "UITapGestureRecognizer+Message.h"

#import <objc/runtime.h>

// A category cannot add an ivar, so the string is an associated object.
@implementation UITapGestureRecognizer (Message)

- (NSString*)message {
    return objc_getAssociatedObject(self, @selector(message));
}

- (void)setMessage:(NSString*)message {
    objc_setAssociatedObject(self, @selector(message), message, OBJC_ASSOCIATION_COPY_NONATOMIC);
}

@end
