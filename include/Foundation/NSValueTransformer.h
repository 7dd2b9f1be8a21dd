// For a library of bindings, whose users subclass it.
#pragma once

#include <Foundation/NSFormatter.h>

NS_ASSUME_NONNULL_BEGIN

/// As it is, it changes nothing.
@interface NSValueTransformer : NSObject
+ (BOOL)allowsReverseTransformation;
- (nullable id)transformedValue:(nullable id)value;
/// The same as transformedValue:, and refused unless the class allows it.
- (nullable id)reverseTransformedValue:(nullable id)value;
@end

NS_ASSUME_NONNULL_END
