#import <Foundation/NSNumberFormatter.h>

#include <mutex>

#include "frameworks/Foundation/icu_support.hpp"

using namespace miniobjc::frameworks;

/// An integer if it is one, since a double has too few digits for the largest.
static NSNumber* parseNumber(const UNumberFormat* format, std::u16string_view text) {
    UErrorCode status = U_ZERO_ERROR;
    std::int32_t end = 0;
    const std::int32_t length = icuLength(text.size());
    const double real = ICU(unum_parseDouble)(format, text.data(), length, &end, &status);
    if (U_FAILURE(status) != 0 || end != length) {
        return nil;
    }
    if (std::abs(real) < 0x1p53) {
        return real == std::trunc(real) ? @(static_cast<std::int64_t>(real)) : @(real);
    }
    const std::int64_t whole = ICU(unum_parseInt64)(format, text.data(), length, nullptr, &status);
    return U_SUCCESS(status) != 0 && static_cast<double>(whole) == real ? @(whole) : @(real);
}

/// Whether `real`, which is its doubleValue, may have lost digits.
static bool isTooLongForDouble(NSNumber* number, double real) {
    if (isInstanceOrProxy(number, NSDecimalNumber.class)) {
        return std::isfinite(real);
    }
    return std::abs(real) >= 0x1p53 && *number.objCType != 'f' && *number.objCType != 'd';
}

@interface NSNumberFormatter ()
@property (copy) NSLocale* chosenLocale;
@end

@implementation NSNumberFormatter {
@package
    std::mutex _lock;  // For the next three.
    std::shared_ptr<UNumberFormat> _format;
    bool _formatHasStyle;
    NSString* _formatLocale;
}

/// Calls `use` with ICU's formatter, which is slow to open, and so is kept while it fits.
template <class Use>
static auto withNumberFormat(NSNumberFormatter* self, Use use) {
    const bool hasStyle = self.numberStyle != NSNumberFormatterNoStyle;
    NSString* locale = self.locale.localeIdentifier;
    return usingIcu([&] {
        const std::scoped_lock lock(self->_lock);
        if (self->_formatHasStyle != hasStyle || ![self->_formatLocale isEqual:locale]) {
            self->_format.reset(
                callIcu(ICU(unum_open), hasStyle ? UNUM_DECIMAL : UNUM_PATTERN_DECIMAL, u"#", 1,
                        textOf(locale).c_str(), nullptr),
                ICU(unum_close));
            self->_formatHasStyle = hasStyle;
            self->_formatLocale = locale;
        }
        return use(self->_format.get());
    });
}

- (instancetype)init {
    if ((self = [super init])) {
        _allowsFloats = YES;
    }
    return self;
}

- (NSLocale*)locale {
    NSLocale* chosen = self.chosenLocale;
    return chosen != nil ? chosen : NSLocale.currentLocale;
}

- (void)setLocale:(NSLocale*)locale {
    if (checkNilOrKind(self, _cmd, locale, NSLocale.class)) {
        self.chosenLocale = locale;
    }
}

- (NSString*)stringFromNumber:(NSNumber*)number {
    return [self stringForObjectValue:number];
}

- (NSString*)stringForObjectValue:(id)value {
    if (!isInstanceOrProxy(value, NSNumber.class)) {
        return nil;
    }
    const double real = [value doubleValue];
    const std::string digits = isTooLongForDouble(value, real) ? textOf([value stringValue]) : "";
    return withNumberFormat(self, [&](UNumberFormat* format) {
        return stringOfUnits(writtenByIcu(32, [&](char16_t* to, int room, UErrorCode* status) {
            return !digits.empty()
                       ? ICU(unum_formatDecimal)(format, digits.c_str(), -1, to, room, nullptr,
                                                 status)
                       : ICU(unum_formatDouble)(format, real, to, room, nullptr, status);
        }));
    });
}

- (NSNumber*)numberFromString:(NSString*)string {
    if (string == nil || !checkKind(self, _cmd, string, NSString.class)) {
        return nil;
    }
    const std::u16string text =
        allUnitsOf([string stringByTrimmingCharactersInSet:NSCharacterSet.whitespaceCharacterSet]);
    const bool allowsFloats = self.allowsFloats;
    return withNumberFormat(self, [&](UNumberFormat* format) {
        ICU(unum_setAttribute)(format, UNUM_PARSE_INT_ONLY, allowsFloats ? 0 : 1);
        return parseNumber(format, text);
    });
}

@end
