// Reads numbers and pieces from a string. A scan that fails moves nothing and stores nothing.
#pragma once

#include <Foundation/NSCharacterSet.h>

NS_ASSUME_NONNULL_BEGIN

@interface NSScanner : NSObject

+ (instancetype)scannerWithString:(NSString*)string;
- (instancetype)initWithString:(NSString*)string;

@property (readonly, copy) NSString* string;
@property (nonatomic) NSUInteger scanLocation;
/// Before each scan. At first, whitespace and newlines.
@property (nullable, copy) NSCharacterSet* charactersToBeSkipped;
@property BOOL caseSensitive;
@property (readonly, getter=isAtEnd) BOOL atEnd;

// A number that is too large for its type gives the type's limit.
- (BOOL)scanInt:(nullable int*)result;
- (BOOL)scanInteger:(nullable NSInteger*)result;
- (BOOL)scanLongLong:(nullable long long*)result;
- (BOOL)scanUnsignedLongLong:(nullable unsigned long long*)result;
- (BOOL)scanHexInt:(nullable unsigned*)result;
- (BOOL)scanHexLongLong:(nullable unsigned long long*)result;
- (BOOL)scanFloat:(nullable float*)result;
- (BOOL)scanDouble:(nullable double*)result;

- (BOOL)scanString:(NSString*)string intoString:(NSString* _Nullable* _Nullable)result;
- (BOOL)scanUpToString:(NSString*)string intoString:(NSString* _Nullable* _Nullable)result;
- (BOOL)scanCharactersFromSet:(NSCharacterSet*)set
                   intoString:(NSString* _Nullable* _Nullable)result;
- (BOOL)scanUpToCharactersFromSet:(NSCharacterSet*)set
                       intoString:(NSString* _Nullable* _Nullable)result;

@end

NS_ASSUME_NONNULL_END
