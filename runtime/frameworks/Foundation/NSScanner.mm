#import <Foundation/NSScanner.h>

#include <algorithm>
#include <limits>

#include "frameworks/Foundation/support.hpp"
#include "frameworks/internals.hpp"

using namespace miniobjc::frameworks;

namespace {

/// What is left from `start`, after the characters to be skipped.
NSRange restOf(__unsafe_unretained NSScanner* scanner, __unsafe_unretained NSString* string,
               NSUInteger start) {
    const NSUInteger length = string.length;
    const NSRange next =
        findCharacter(string, {start, length - start}, scanner.charactersToBeSkipped, false, 0);
    return next.length > 0 ? NSRange{next.location, length - next.location} : NSRange{length, 0};
}

NSRange restOf(__unsafe_unretained NSScanner* scanner) {
    return restOf(scanner, scanner.string, scanner.scanLocation);
}

/// Takes the characters of one number, for the C library to convert.
struct NumberText {
    NSUInteger end() const { return rest.location + skipped + text.size(); }

    bool takeOne(std::string_view letters) {
        const NSUInteger at = end();
        const unichar next = at < NSMaxRange(rest) ? [string characterAtIndex:at] : 0;
        const bool isTaken =
            next < 0x80 && miniobjc::runtime::isAmong(static_cast<char>(next), letters);
        if (isTaken) {
            text += static_cast<char>(next);
        }
        return isTaken;
    }

    bool takeDigits(int base = 10) {
        const std::size_t before = text.size();
        while (takeOne(base == 10 ? "0123456789" : "0123456789abcdefABCDEF")) {
        }
        return text.size() > before;
    }

    template <class Number>
    bool take(int base) {
        if (base == 16) {
            const bool isPrefixed = takeOne("0") && takeOne("xX") && takeDigits(16);
            text.resize(isPrefixed ? text.size() : 0);
            return isPrefixed || takeDigits(16);
        }
        if (takeOne(std::is_signed_v<Number> ? "+-" : "+")) {
            skipped = restOf(scanner, string, end()).location - end();
        }
        bool hasDigits = takeDigits();
        if (std::is_floating_point_v<Number>) {
            hasDigits = (takeOne(".") && takeDigits()) || hasDigits;
            if (const std::size_t before = text.size(); takeOne("eE")) {
                takeOne("+-");
                text.resize(takeDigits() ? text.size() : before);
            }
        }
        return hasDigits;
    }

    template <class Number>
    Number value(int base) const {
        using Limits = std::numeric_limits<Number>;
        if constexpr (std::is_floating_point_v<Number>) {
            return static_cast<Number>(
                strtod_l(text.c_str(), nullptr, miniobjc::runtime::neutralLocale()));
        } else if constexpr (std::is_signed_v<Number>) {
            return std::clamp<long long>(strtoll(text.c_str(), nullptr, base), Limits::min(),
                                         Limits::max());
        } else {
            return std::min<unsigned long long>(strtoull(text.c_str(), nullptr, base),
                                                Limits::max());
        }
    }

    __unsafe_unretained NSScanner* scanner;
    __unsafe_unretained NSString* string;
    NSRange rest;
    NSUInteger skipped = 0;  // After the sign, where Apple's skips too.
    std::string text{};
};

template <class Number>
bool scanNumber(__unsafe_unretained NSScanner* scanner, Number* result, int base = 10) {
    NS_VALID_UNTIL_END_OF_SCOPE NSString* string = scanner.string;
    NumberText number{scanner, string, restOf(scanner, string, scanner.scanLocation)};
    if (!number.take<Number>(base)) {
        return false;
    }
    scanner.scanLocation = number.end();
    if (result != nullptr) {
        *result = number.value<Number>(base);
    }
    return true;
}

/// Takes what there is of `rest` before `end`, which may be NSNotFound.
bool scanBefore(NSUInteger end, __unsafe_unretained NSScanner* scanner, NSRange rest,
                NSString* __autoreleasing* result) {
    const NSRange taken{rest.location, std::min(end, NSMaxRange(rest)) - rest.location};
    if (taken.length > 0) {
        scanner.scanLocation = NSMaxRange(taken);
        if (result != nullptr) {
            *result = [scanner.string substringWithRange:taken];
        }
    }
    return taken.length > 0;
}

}  // namespace

@implementation NSScanner {
    NSString* _string;
    NSCharacterSet* _charactersToBeSkipped;
}

+ (instancetype)scannerWithString:(NSString*)string {
    return [[self alloc] initWithString:string];
}

- (instancetype)initWithString:(NSString*)string {
    if (!checkNilOrKind(self, _cmd, string, NSString.class)) {
        return nil;
    }
    if ((self = [super init])) {
        _string = string != nil ? [string copy] : @"";
        _charactersToBeSkipped = NSCharacterSet.whitespaceAndNewlineCharacterSet;
    }
    return self;
}

// A scanner is for one thread, so these three need no lock.

- (NSString*)string {
    return _string;
}

- (NSCharacterSet*)charactersToBeSkipped {
    return _charactersToBeSkipped;
}

- (void)setCharactersToBeSkipped:(NSCharacterSet*)set {
    _charactersToBeSkipped = [set copy];
}

- (void)setScanLocation:(NSUInteger)location {
    if (checkRange(self, _cmd, {location, 0}, self.string.length)) {
        _scanLocation = location;
    }
}

- (BOOL)isAtEnd {
    return restOf(self).length == 0;
}

- (BOOL)scanInt:(int*)result {
    return scanNumber(self, result);
}

- (BOOL)scanInteger:(NSInteger*)result {
    return scanNumber(self, result);
}

- (BOOL)scanLongLong:(long long*)result {
    return scanNumber(self, result);
}

- (BOOL)scanUnsignedLongLong:(unsigned long long*)result {
    return scanNumber(self, result);
}

- (BOOL)scanHexInt:(unsigned*)result {
    return scanNumber(self, result, 16);
}

- (BOOL)scanHexLongLong:(unsigned long long*)result {
    return scanNumber(self, result, 16);
}

- (BOOL)scanFloat:(float*)result {
    return scanNumber(self, result);
}

- (BOOL)scanDouble:(double*)result {
    return scanNumber(self, result);
}

- (BOOL)scanString:(NSString*)string intoString:(NSString**)result {
    const NSRange rest = restOf(self);
    const NSStringCompareOptions options = self.caseSensitive ? 0 : NSCaseInsensitiveSearch;
    const NSRange found = [self.string rangeOfString:string
                                             options:options | NSAnchoredSearch
                                               range:rest];
    return scanBefore(rest.location + found.length, self, rest, result);
}

- (BOOL)scanUpToString:(NSString*)string intoString:(NSString**)result {
    const NSRange rest = restOf(self);
    const NSStringCompareOptions options = self.caseSensitive ? 0 : NSCaseInsensitiveSearch;
    const NSRange found = [self.string rangeOfString:string options:options range:rest];
    return scanBefore(found.length > 0 ? found.location : NSNotFound, self, rest, result);
}

- (BOOL)scanCharactersFromSet:(NSCharacterSet*)set intoString:(NSString**)result {
    const NSRange rest = restOf(self);
    return checkKind(self, _cmd, set, NSCharacterSet.class) &&
           scanBefore(findCharacter(self.string, rest, set, false, 0).location, self, rest, result);
}

- (BOOL)scanUpToCharactersFromSet:(NSCharacterSet*)set intoString:(NSString**)result {
    const NSRange rest = restOf(self);
    return checkKind(self, _cmd, set, NSCharacterSet.class) &&
           scanBefore(findCharacter(self.string, rest, set, true, 0).location, self, rest, result);
}

@end
