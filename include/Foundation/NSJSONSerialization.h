// JSON in UTF-8, as dictionaries, arrays, strings, numbers and NSNull, at most 512 levels deep.
#pragma once

#include <Foundation/NSData.h>
#include <Foundation/NSError.h>

NS_ASSUME_NONNULL_BEGIN

typedef NS_OPTIONS(NSUInteger, NSJSONReadingOptions) {
    NSJSONReadingMutableContainers = 1,
    NSJSONReadingMutableLeaves = 2,
    NSJSONReadingFragmentsAllowed = 4,  // The whole need not be an array or an object.
    NSJSONReadingAllowFragments = NSJSONReadingFragmentsAllowed,
};

typedef NS_OPTIONS(NSUInteger, NSJSONWritingOptions) {
    NSJSONWritingPrettyPrinted = 1,
    NSJSONWritingSortedKeys = 2,
    NSJSONWritingFragmentsAllowed = 4,
    NSJSONWritingWithoutEscapingSlashes = 8,
};

@interface NSJSONSerialization : NSObject

/// Malformed text gives nil, and an error whose NSDebugDescriptionErrorKey says where.
+ (nullable id)JSONObjectWithData:(NSData*)data
                          options:(NSJSONReadingOptions)options
                            error:(NSError**)error;

+ (BOOL)isValidJSONObject:(nullable id)object;
/// Raises NSInvalidArgumentException for what JSON cannot express.
+ (nullable NSData*)dataWithJSONObject:(id)object
                               options:(NSJSONWritingOptions)options
                                 error:(NSError**)error;

@end

NS_ASSUME_NONNULL_END
