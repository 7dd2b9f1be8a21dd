#pragma once

#include <Foundation/Foundation.h>

@interface UIImage : NSObject
/// nil unless the project has such an image. Its pixels are not read.
+ (UIImage*)imageNamed:(NSString*)name;
@end
