// Sets of Unicode characters, and the methods of strings that take one.
#pragma once

#include <Foundation/NSString.h>

NS_ASSUME_NONNULL_BEGIN

@interface NSCharacterSet : NSObject <NSCopying, NSMutableCopying>

+ (instancetype)alphanumericCharacterSet;
+ (instancetype)controlCharacterSet;
+ (instancetype)decimalDigitCharacterSet;
+ (instancetype)letterCharacterSet;
+ (instancetype)lowercaseLetterCharacterSet;
+ (instancetype)newlineCharacterSet;
+ (instancetype)punctuationCharacterSet;
+ (instancetype)symbolCharacterSet;
+ (instancetype)uppercaseLetterCharacterSet;
+ (instancetype)whitespaceAndNewlineCharacterSet;
+ (instancetype)whitespaceCharacterSet;
+ (instancetype)characterSetWithCharactersInString:(NSString*)string;
+ (instancetype)characterSetWithRange:(NSRange)range;

@property (readonly, copy) NSCharacterSet* invertedSet;
- (BOOL)characterIsMember:(unichar)character;
- (BOOL)longCharacterIsMember:(UTF32Char)character;
- (BOOL)isSupersetOfSet:(NSCharacterSet*)set;

@end

@interface NSMutableCharacterSet : NSCharacterSet

- (void)addCharactersInRange:(NSRange)range;
- (void)addCharactersInString:(NSString*)string;
- (void)removeCharactersInRange:(NSRange)range;
- (void)removeCharactersInString:(NSString*)string;
- (void)formUnionWithCharacterSet:(NSCharacterSet*)set;
- (void)formIntersectionWithCharacterSet:(NSCharacterSet*)set;
- (void)invert;

@end

@interface NSString (NSCharacterSet)
- (NSRange)rangeOfCharacterFromSet:(NSCharacterSet*)set;
- (NSRange)rangeOfCharacterFromSet:(NSCharacterSet*)set options:(NSStringCompareOptions)options;
- (NSRange)rangeOfCharacterFromSet:(NSCharacterSet*)set
                           options:(NSStringCompareOptions)options
                             range:(NSRange)range;
- (NSString*)stringByTrimmingCharactersInSet:(NSCharacterSet*)set;
- (NSArray<NSString*>*)componentsSeparatedByCharactersInSet:(NSCharacterSet*)set;
@end

NS_ASSUME_NONNULL_END
