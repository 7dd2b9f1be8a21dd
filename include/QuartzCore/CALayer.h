// A layer only keeps its values.
#pragma once

#include <CoreGraphics/CoreGraphics.h>
#include <QuartzCore/CABase.h>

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
