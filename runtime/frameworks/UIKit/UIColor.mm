#import <UIKit/UIColor.h>

#include <array>
#include <functional>

@implementation UIColor {
    std::array<CGFloat, 4> _components;
}

#define NAMED_COLOR(name, r, g, b, a)                                                  \
    +(UIColor*)name {                                                                  \
        static UIColor* const color = [UIColor colorWithRed:r green:g blue:b alpha:a]; \
        return color;                                                                  \
    }
// clang-format off
NAMED_COLOR(blackColor, 0, 0, 0, 1)
NAMED_COLOR(darkGrayColor, 1 / 3.0, 1 / 3.0, 1 / 3.0, 1)
NAMED_COLOR(grayColor, 0.5, 0.5, 0.5, 1)
NAMED_COLOR(lightGrayColor, 2 / 3.0, 2 / 3.0, 2 / 3.0, 1)
NAMED_COLOR(whiteColor, 1, 1, 1, 1)
NAMED_COLOR(clearColor, 0, 0, 0, 0)
NAMED_COLOR(redColor, 1, 0, 0, 1)
NAMED_COLOR(greenColor, 0, 1, 0, 1)
NAMED_COLOR(blueColor, 0, 0, 1, 1)
NAMED_COLOR(cyanColor, 0, 1, 1, 1)
NAMED_COLOR(yellowColor, 1, 1, 0, 1)
NAMED_COLOR(magentaColor, 1, 0, 1, 1)
NAMED_COLOR(orangeColor, 1, 0.5, 0, 1)
NAMED_COLOR(purpleColor, 0.5, 0, 0.5, 1)
NAMED_COLOR(brownColor, 0.6, 0.4, 0.2, 1)
NAMED_COLOR(systemRedColor, 1, 59 / 255.0, 48 / 255.0, 1)
NAMED_COLOR(systemGreenColor, 52 / 255.0, 199 / 255.0, 89 / 255.0, 1)
NAMED_COLOR(systemBlueColor, 0, 122 / 255.0, 1, 1)
NAMED_COLOR(systemPinkColor, 1, 45 / 255.0, 85 / 255.0, 1)
NAMED_COLOR(systemBackgroundColor, 1, 1, 1, 1)
NAMED_COLOR(labelColor, 0, 0, 0, 1)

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
