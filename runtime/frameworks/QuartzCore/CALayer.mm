#import <QuartzCore/CALayer.h>

@implementation CALayer {
    id _background, _border, _shadow;  // ARC does not count a CGColorRef.
}

+ (instancetype)layer {
    return [self new];
}

- (instancetype)init {
    if ((self = [super init])) {
        _opacity = 1;
    }
    return self;
}

- (CGColorRef)backgroundColor {
    return (__bridge CGColorRef)_background;
}
- (CGColorRef)borderColor {
    return (__bridge CGColorRef)_border;
}
- (CGColorRef)shadowColor {
    return (__bridge CGColorRef)_shadow;
}
- (void)setBackgroundColor:(CGColorRef)color {
    _background = (__bridge id)color;
}
- (void)setBorderColor:(CGColorRef)color {
    _border = (__bridge id)color;
}
- (void)setShadowColor:(CGColorRef)color {
    _shadow = (__bridge id)color;
}

@end
