#pragma once

#include <Foundation/Foundation.h>

@interface UIFont : NSObject <NSCopying>
+ (UIFont*)systemFontOfSize:(CGFloat)size;
+ (UIFont*)boldSystemFontOfSize:(CGFloat)size;
+ (UIFont*)fontWithName:(NSString*)name size:(CGFloat)size;
@property (nonatomic, readonly) NSString* fontName;
@property (nonatomic, readonly) CGFloat pointSize;
@end
