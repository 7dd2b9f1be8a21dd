// The two classes that a library of bindings asks its user to subclass.
#pragma once

#include <Foundation/NSString.h>

NS_ASSUME_NONNULL_BEGIN

/// As it is, it changes nothing.
@interface NSValueTransformer : NSObject
+ (BOOL)allowsReverseTransformation;
- (nullable id)transformedValue:(nullable id)value;
/// The same as transformedValue:, and refused unless the class allows it.
- (nullable id)reverseTransformedValue:(nullable id)value;
@end

/// Abstract. Its subclasses for numbers and dates need locales, and are not here.
@interface NSFormatter : NSObject
- (nullable NSString*)stringForObjectValue:(nullable id)value;
@end

NS_ASSUME_NONNULL_END
