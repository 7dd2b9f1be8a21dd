// The values that views hold: colours, fonts, images and layers.
#pragma once

#include <CoreGraphics/CoreGraphics.h>
#include <Foundation/Foundation.h>

#define UIKIT_EXTERN OBJC_EXPORT
#define UIKIT_STATIC_INLINE static inline
#define UI_APPEARANCE_SELECTOR

typedef struct OBJC_BOXABLE UIEdgeInsets {
    CGFloat top, left, bottom, right;
} UIEdgeInsets;

static const UIEdgeInsets UIEdgeInsetsZero = {0, 0, 0, 0};

static inline UIEdgeInsets UIEdgeInsetsMake(CGFloat top, CGFloat left, CGFloat bottom,
                                            CGFloat right) {
    const UIEdgeInsets insets = {top, left, bottom, right};
    return insets;
}

@interface UIColor : NSObject <NSCopying>
@property (class, readonly) UIColor *blackColor, *darkGrayColor, *grayColor, *lightGrayColor,
    *whiteColor, *clearColor, *redColor, *greenColor, *blueColor, *cyanColor, *yellowColor,
    *magentaColor, *orangeColor, *purpleColor, *brownColor, *systemRedColor, *systemGreenColor,
    *systemBlueColor, *systemPinkColor, *systemBackgroundColor, *labelColor;
+ (UIColor*)colorWithRed:(CGFloat)red green:(CGFloat)green blue:(CGFloat)blue alpha:(CGFloat)alpha;
+ (UIColor*)colorWithWhite:(CGFloat)white alpha:(CGFloat)alpha;
- (UIColor*)colorWithAlphaComponent:(CGFloat)alpha;
- (BOOL)getRed:(CGFloat*)red green:(CGFloat*)green blue:(CGFloat*)blue alpha:(CGFloat*)alpha;
- (CGColorRef)CGColor NS_RETURNS_INNER_POINTER CF_RETURNS_NOT_RETAINED;
@property (nonatomic, readonly) CGColorRef CGColor;
@end

@interface UIFont : NSObject <NSCopying>
+ (UIFont*)systemFontOfSize:(CGFloat)size;
+ (UIFont*)boldSystemFontOfSize:(CGFloat)size;
+ (UIFont*)fontWithName:(NSString*)name size:(CGFloat)size;
@property (nonatomic, readonly) NSString* fontName;
@property (nonatomic, readonly) CGFloat pointSize;
@end

@interface UIImage : NSObject
/// nil unless the project has such an image. Its pixels are not read.
+ (UIImage*)imageNamed:(NSString*)name;
@end

@interface CALayer : NSObject
+ (instancetype)layer;
@property (copy) NSString* name;
@property CGRect frame;
@property CGFloat cornerRadius, borderWidth, shadowRadius;
@property float opacity, shadowOpacity;
@property CGSize shadowOffset;
@property BOOL masksToBounds;
@property (nonatomic) CGColorRef backgroundColor, borderColor, shadowColor;
@end

/// That of an iPhone 8: 375 by 667 points.
@interface UIScreen : NSObject
@property (class, readonly) UIScreen* mainScreen;
@property (nonatomic, readonly) CGRect bounds;
@property (nonatomic, readonly) CGFloat scale;
@end

typedef NS_ENUM(NSInteger, UIUserInterfaceIdiom) {
    UIUserInterfaceIdiomPhone,
    UIUserInterfaceIdiomPad
};

/// An iPhone with iOS 13.0, as the macros say.
@interface UIDevice : NSObject
@property (class, readonly) UIDevice* currentDevice;
@property (nonatomic, readonly) NSString *name, *model, *systemName, *systemVersion;
@property (nonatomic, readonly) UIUserInterfaceIdiom userInterfaceIdiom;
@end
