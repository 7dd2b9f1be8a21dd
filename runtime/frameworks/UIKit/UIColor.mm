#include <array>
#include <functional>

#include "frameworks/UIKit/interface_table.hpp"
#include "frameworks/UIKit/private.hpp"

@implementation UIColor {
    std::array<CGFloat, 4> _components;
}

#define NAMED_COLOR(name, r, g, b, a)                                                  \
    +(UIColor*)name##Color {                                                           \
        static UIColor* const color = [UIColor colorWithRed:r green:g blue:b alpha:a]; \
        return color;                                                                  \
    }
// clang-format off
NAMED_COLOR(black, 0, 0, 0, 1)
NAMED_COLOR(darkGray, 1 / 3.0, 1 / 3.0, 1 / 3.0, 1)
NAMED_COLOR(gray, 0.5, 0.5, 0.5, 1)
NAMED_COLOR(lightGray, 2 / 3.0, 2 / 3.0, 2 / 3.0, 1)
NAMED_COLOR(white, 1, 1, 1, 1)
NAMED_COLOR(clear, 0, 0, 0, 0)
NAMED_COLOR(red, 1, 0, 0, 1)
NAMED_COLOR(green, 0, 1, 0, 1)
NAMED_COLOR(blue, 0, 0, 1, 1)
NAMED_COLOR(cyan, 0, 1, 1, 1)
NAMED_COLOR(yellow, 1, 1, 0, 1)
NAMED_COLOR(magenta, 1, 0, 1, 1)
NAMED_COLOR(orange, 1, 0.5, 0, 1)
NAMED_COLOR(purple, 0.5, 0, 0.5, 1)
NAMED_COLOR(brown, 0.6, 0.4, 0.2, 1)
NAMED_COLOR(systemRed, 1, 59 / 255.0, 48 / 255.0, 1)
NAMED_COLOR(systemGreen, 52 / 255.0, 199 / 255.0, 89 / 255.0, 1)
NAMED_COLOR(systemBlue, 0, 122 / 255.0, 1, 1)
NAMED_COLOR(systemPink, 1, 45 / 255.0, 85 / 255.0, 1)
NAMED_COLOR(systemBackground, 1, 1, 1, 1)
NAMED_COLOR(label, 0, 0, 0, 1)

+ (UIColor*)colorWithRed:(CGFloat)red green:(CGFloat)green blue:(CGFloat)blue alpha:(CGFloat)alpha {
    // clang-format on
    UIColor* color = [self new];
    color->_components = {red, green, blue, alpha};
    return color;
}

+ (UIColor*)colorWithWhite:(CGFloat)white alpha:(CGFloat)alpha {
    return [self colorWithRed:white green:white blue:white alpha:alpha];
}

- (UIColor*)colorWithAlphaComponent:(CGFloat)alpha {
    return [UIColor colorWithRed:_components[0]
                           green:_components[1]
                            blue:_components[2]
                           alpha:alpha];
}

- (BOOL)getRed:(CGFloat*)red green:(CGFloat*)green blue:(CGFloat*)blue alpha:(CGFloat*)alpha {
    const CGFloat* component = _components.data();
    for (CGFloat* result : {red, green, blue, alpha}) {
        if (result != nullptr) {
            *result = *component;
        }
        ++component;
    }
    return YES;
}

- (CGColorRef)CGColor {
    return (__bridge CGColorRef)self;
}
- (id)copyWithZone:(NSZone*)zone {
    return self;
}

- (BOOL)isEqual:(id)other {
    return [other isKindOfClass:UIColor.class] && ((UIColor*)other)->_components == _components;
}

- (NSUInteger)hash {
    return std::hash<CGFloat>()(_components[0] + 3 * _components[1] + 9 * _components[2]);
}

- (NSString*)description {
    return [NSString stringWithFormat:@"UIExtendedSRGBColorSpace %g %g %g %g", _components[0],
                                      _components[1], _components[2], _components[3]];
}

@end

@implementation UIFont

+ (UIFont*)_fontWithName:(NSString*)name size:(CGFloat)size {
    UIFont* font = [self new];
    font->_fontName = [name copy];
    font->_pointSize = size;
    return font;
}

// None of these calls another, since demos swizzle them to scale the size.
+ (UIFont*)fontWithName:(NSString*)name size:(CGFloat)size {
    return [self _fontWithName:name size:size];
}
+ (UIFont*)systemFontOfSize:(CGFloat)size {
    return [self _fontWithName:@".SFUI-Regular" size:size];
}
+ (UIFont*)boldSystemFontOfSize:(CGFloat)size {
    return [self _fontWithName:@".SFUI-Semibold" size:size];
}
- (id)copyWithZone:(NSZone*)zone {
    return self;
}

@end

@implementation UIImage

+ (UIImage*)imageNamed:(NSString*)name {
    for (NSString* ending in @[ @"", @".imageset", @".png", @"@2x.png", @"@3x.png" ]) {
        if ([NSBundle.mainBundle pathForResource:[name stringByAppendingString:ending]
                                          ofType:nil] != nil) {
            return [self new];
        }
    }
    return nil;
}

@end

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

@implementation UIDevice

+ (UIDevice*)currentDevice {
    static UIDevice* const device = [UIDevice new];
    return device;
}

- (instancetype)init {
    if ((self = [super init])) {
        _name = _model = @"iPhone";
        _systemName = @"iOS";
        _systemVersion = @"13.0";
    }
    return self;
}

@end

@implementation NSBundle (UIKit)
+ (NSString*)_projectFolder {
    return miniobjc::uikit::setting("resources");
}
@end
