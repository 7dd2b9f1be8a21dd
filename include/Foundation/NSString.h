// Strings. Lengths and ranges count UTF-16 units. A format takes printf's conversions and %@.
#pragma once

#include <Foundation/NSObject.h>

NS_ASSUME_NONNULL_BEGIN

@class NSArray<ObjectType>;

typedef unsigned short unichar;

typedef NSUInteger NSStringEncoding;
enum : NSStringEncoding { NSASCIIStringEncoding = 1, NSUTF8StringEncoding = 4 };

@interface NSString : NSObject <NSCopying, NSMutableCopying>

+ (instancetype)string;
+ (instancetype)stringWithString:(NSString*)string;
- (instancetype)initWithString:(NSString*)string;

// Bytes that are not of the encoding give nil.
+ (nullable instancetype)stringWithUTF8String:(const char*)bytes;
+ (nullable instancetype)stringWithCString:(const char*)bytes encoding:(NSStringEncoding)encoding;
- (nullable instancetype)initWithUTF8String:(const char*)bytes;
- (nullable instancetype)initWithCString:(const char*)bytes encoding:(NSStringEncoding)encoding;
- (nullable instancetype)initWithBytes:(const void*)bytes
                                length:(NSUInteger)length
                              encoding:(NSStringEncoding)encoding;

@property (readonly) NSUInteger length;
@property (nullable, readonly) const char* UTF8String NS_RETURNS_INNER_POINTER;
- (unichar)characterAtIndex:(NSUInteger)index;

- (BOOL)isEqualToString:(nullable NSString*)string;
- (NSComparisonResult)compare:(NSString*)string;
- (NSComparisonResult)caseInsensitiveCompare:(NSString*)string;
- (BOOL)hasPrefix:(NSString*)string;
- (BOOL)hasSuffix:(NSString*)string;
- (BOOL)containsString:(NSString*)string;
- (NSRange)rangeOfString:(NSString*)string;

- (NSString*)substringFromIndex:(NSUInteger)start;
- (NSString*)substringToIndex:(NSUInteger)end;
- (NSString*)substringWithRange:(NSRange)range;
- (NSString*)stringByAppendingString:(NSString*)string;
- (NSString*)stringByReplacingOccurrencesOfString:(NSString*)target
                                       withString:(NSString*)replacement;
- (NSArray<NSString*>*)componentsSeparatedByString:(NSString*)separator;
@property (readonly, copy) NSString* lowercaseString;
@property (readonly, copy) NSString* uppercaseString;
@property (readonly, copy) NSString* capitalizedString;

@property (readonly) BOOL boolValue;
@property (readonly) int intValue;
@property (readonly) NSInteger integerValue;
@property (readonly) long long longLongValue;
@property (readonly) float floatValue;
@property (readonly) double doubleValue;

@end

@interface NSMutableString : NSString

+ (instancetype)stringWithCapacity:(NSUInteger)capacity;
- (instancetype)initWithCapacity:(NSUInteger)capacity;

- (void)appendString:(NSString*)string;
- (void)insertString:(NSString*)string atIndex:(NSUInteger)index;
- (void)deleteCharactersInRange:(NSRange)range;
- (void)replaceCharactersInRange:(NSRange)range withString:(NSString*)string;
- (void)setString:(NSString*)string;

@end

/// The class of @"...".
@interface NSConstantString : NSString
@end

@interface NSString (NSStringExtensionMethods)
+ (instancetype)stringWithFormat:(NSString*)format, ... NS_FORMAT_FUNCTION(1, 2);
- (instancetype)initWithFormat:(NSString*)format, ... NS_FORMAT_FUNCTION(1, 2);
- (instancetype)initWithFormat:(NSString*)format
                     arguments:(va_list)arguments NS_FORMAT_FUNCTION(1, 0);
- (NSString*)stringByAppendingFormat:(NSString*)format, ... NS_FORMAT_FUNCTION(1, 2);
@end

@interface NSMutableString (NSMutableStringExtensionMethods)
- (void)appendFormat:(NSString*)format, ... NS_FORMAT_FUNCTION(1, 2);
@end

NS_ASSUME_NONNULL_END
