#import <UIKit/UIFont.h>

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
