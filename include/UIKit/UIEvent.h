#pragma once

#include <UIKit/UITouch.h>

@interface UIEvent : NSObject
@property (nonatomic, readonly) NSSet<UITouch*>* allTouches;
@property (nonatomic, readonly) NSTimeInterval timestamp;
@end
