#import "Person+Weight.h"

#import <objc/runtime.h>

static int sharedWeight;

@implementation Person (Weight)

@dynamic declaredWeight;  // Without this, clang warns that a category gets no accessors for free.

- (int)globalWeight {
    return sharedWeight;
}

- (void)setGlobalWeight:(int)weight {
    sharedWeight = weight;
}

// Any unique address can be the key, and a selector is one.
- (int)weight {
    return [objc_getAssociatedObject(self, _cmd) intValue];
}

- (void)setWeight:(int)weight {
    objc_setAssociatedObject(self, @selector(weight), @(weight), OBJC_ASSOCIATION_RETAIN_NONATOMIC);
}

@end
