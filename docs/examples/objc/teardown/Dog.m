#import "Dog.h"

#import <objc/runtime.h>

@implementation Belonging

- (void)dealloc {
    NSLog(@"   %@", _farewell);
}

@end

@implementation Animal

- (void)dealloc {
    NSLog(@"   Animal's dealloc");
}

@end

@implementation Dog

- (void)dealloc {
    if (_onDealloc) {
        _onDealloc(self);
    }
}

@end

@implementation Dog (Bone)

- (Belonging*)bone {
    return objc_getAssociatedObject(self, _cmd);
}

- (void)setBone:(Belonging*)bone {
    objc_setAssociatedObject(self, @selector(bone), bone, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
}

@end
