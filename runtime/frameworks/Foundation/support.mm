#include "frameworks/Foundation/support.hpp"

#import <objc/runtime.h>

#include <algorithm>
#include <tuple>

#include <miniobjc/objc_bridge.hpp>

#include "frameworks/internals.hpp"

namespace miniobjc::frameworks {

NSString* stringOf(std::string_view text) NS_RETURNS_RETAINED {
    return toObjC(runtime::makeString(text));
}

std::string textOf(NSString* string) {
    return runtime::utf8Of(cxxObject(string));
}

bool isExactText(__unsafe_unretained NSString* string, std::string_view text) {
    return text.find("\uFFFD") == text.npos || runtime::isUtf16(allUnitsOf(string));
}

std::optional<std::string> exactTextOf(NSString* string) {
    std::string text = textOf(string);
    return isExactText(string, text) ? std::optional(std::move(text)) : std::nullopt;
}

EncodedText::EncodedText(__unsafe_unretained NSString* self, SEL selector,
                         NSStringEncoding encoding)
    : utf8_(self) {
    const std::string_view text = utf8_.bytes();
    if (encoding != NSASCIIStringEncoding && encoding != NSUTF8StringEncoding &&
        encoding != NSMacOSRomanStringEncoding) {
        refuse(self, selector, ErrorKind::InvalidArgument,
               "the only encodings are ASCII, UTF-8 and Mac Roman");
    } else if (encoding == NSUTF8StringEncoding ? isExactText(self, text)
                                                : runtime::isAscii(text)) {
        bytes = text;
    } else if (encoding == NSMacOSRomanStringEncoding) {
        for (const char16_t unit : runtime::toUtf16(text)) {
            const std::size_t place = runtime::macRomanLetters.find(unit);
            if (unit >= 0x80 && place == text.npos) {
                return;
            }
            roman_ += static_cast<char>(unit < 0x80 ? unit : 0x80 + place);
        }
        bytes = roman_;
    }
}

std::u16string unitsOf(NSString* string, NSRange range) {
    std::u16string units(range.length, 0);
    [string getCharacters:reinterpret_cast<unichar*>(units.data()) range:range];
    return units;
}

static std::optional<runtime::StringBuffer> filled(__unsafe_unretained NSString* format,
                                                   va_list arguments) {
    const std::optional<std::string_view> literal = runtime::utf8OfLiteral(cxxObject(format));
    if (!literal && !isInstanceOrProxy(format, NSString.class)) {
        refuse(ErrorKind::InvalidArgument,
               formatted("a format must be an NSString, not %s", object_getClassName(format)));
        return {};
    }
    try {
        return literal ? fillBuffer(*literal, arguments) : fillBuffer(textOf(format), arguments);
    } catch (const BadFormat& error) {
        runtime::report(error);
        return {};
    }
}

NSString* formatString(__unsafe_unretained NSString* format,
                       va_list arguments) NS_RETURNS_RETAINED {
    std::optional<runtime::StringBuffer> text = filled(format, arguments);
    void* string = text ? runtime::makeStringOfBuffer(std::move(*text)).detach() : nullptr;
    return (__bridge_transfer NSString*)string;
}

std::optional<std::string> formatText(NSString* format, va_list arguments) {
    const std::optional<runtime::StringBuffer> text = filled(format, arguments);
    return text ? std::optional(runtime::toUtf8(text->units())) : std::nullopt;
}

NSArray* copiesOf(NSArray* array) NS_RETURNS_RETAINED {
    NSMutableArray* copies = [NSMutableArray new];
    for (id element in array) {
        [copies addObject:[element copy]];
    }
    return copies;
}

bool isInstanceOrProxy(__unsafe_unretained id object, Class cls) {
    return isInstance(object, cls) || runtime::isProxyFor(cxxObject(object), (__bridge void*)cls);
}

void refuse(ErrorKind kind, const std::string& message) {
    runtime::report({kind, message});
}

void refuse(__unsafe_unretained id self, SEL selector, ErrorKind kind, const std::string& reason) {
    std::ignore = Check{&MethodCall::fail}(self, selector, kind, reason);
}

bool checkKind(__unsafe_unretained id self, SEL selector, __unsafe_unretained id argument,
               Class cls) {
    return isInstanceOrProxy(argument, cls) || checkInstance(self, selector, argument, cls);
}

bool checkNilOrKind(__unsafe_unretained id self, SEL selector, __unsafe_unretained id argument,
                    Class cls) {
    return argument == nil || checkKind(self, selector, argument, cls);
}

bool checkBlockAt(__unsafe_unretained id self, SEL selector, const void* address) {
    __unsafe_unretained const id block = (__bridge id)address;
    static const Class blockClass = objc_getRequiredClass("NSBlock");
    return isInstance(block, blockClass) || (checkObject(self, selector, block, "block") &&
                                             checkInstance(self, selector, block, blockClass));
}

bool areGiven(const char* function, std::initializer_list<const void*> arguments) {
    const bool hasNull = std::find(arguments.begin(), arguments.end(), nullptr) != arguments.end();
    if (hasNull) {
        refuse(ErrorKind::InvalidArgument, formatted("*** %s() called with NULL ***", function));
    }
    return !hasNull;
}

}  // namespace miniobjc::frameworks
