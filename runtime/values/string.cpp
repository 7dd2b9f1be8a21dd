// The methods of NSString and NSMutableString. Searching works on the bytes: in UTF-8, no character
// can be mistaken for a part of another.
#include "values/string.hpp"

#include <cstdlib>
#include <cwctype>
#include <optional>

#include "startup.hpp"
#include "values/collection.hpp"

namespace miniobjc::runtime {
namespace {

constexpr NSUInteger asciiEncoding = 1;  // NSASCIIStringEncoding
constexpr NSUInteger utf8Encoding = 4;   // NSUTF8StringEncoding

std::string lowercase(std::string_view text) {
    return mapCodePoints(
        text, [](char32_t point) -> char32_t { return towlower_l(point, neutralLocale()); });
}

std::string uppercase(std::string_view text) {
    return mapCodePoints(
        text, [](char32_t point) -> char32_t { return towupper_l(point, neutralLocale()); });
}

std::string capitalized(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const std::size_t space = text.find_first_of(" \t\r\n");
        const std::string_view word = text.substr(0, space == text.npos ? space : space + 1);
        std::size_t first = 1;
        while (first < word.size() && (word[first] & 0xc0) == 0x80) {  // The rest of its bytes.
            ++first;
        }
        result += uppercase(word.substr(0, first)) + lowercase(word.substr(first));
        text.remove_prefix(word.size());
    }
    return result;
}

id newString(std::string_view text) {
    return autoreleased(makeString(text));
}

/// Bytes that are not of the encoding give nil.
id initWithBytes(MethodCall call, const char* bytes, std::optional<NSUInteger> size,
                 NSUInteger encoding) {
    orRelease(call.self, [&] {
        if (bytes == nullptr && size != 0U) {
            call.fail(ErrorKind::InvalidArgument, "NULL cString");
        }
        if (encoding != asciiEncoding && encoding != utf8Encoding) {
            call.fail(ErrorKind::InvalidArgument, "the only encodings are ASCII and UTF-8");
        }
    });
    const std::string_view text = size ? std::string_view(bytes, *size) : bytes;
    if (!isUtf8(text) || (encoding == asciiEncoding && utf16Length(text) != text.size())) {
        objc_release(call.self);
        return nil;
    }
    return initString(call, text);
}

void addCreation(BuiltinClass& string) {
    string.classMethod("string", factory<"init">)
        .classMethod("stringWithString:", factory<"initWithString:", id>)
        .classMethod("stringWithUTF8String:", factory<"initWithUTF8String:", const char*>)
        .classMethod("stringWithCString:encoding:",
                     factory<"initWithCString:encoding:", const char*, NSUInteger>)
        .method("initWithString:",
                [](id self, SEL cmd, id other) {
                    const MethodCall call{self, cmd};
                    return initString(call,
                                      orRelease(self, [&] { return Text(call, other).str(); }));
                })
        .method("initWithUTF8String:",
                [](id self, SEL cmd, const char* bytes) {
                    return initWithBytes({self, cmd}, bytes, {}, utf8Encoding);
                })
        .method("initWithCString:encoding:",
                [](id self, SEL cmd, const char* bytes, NSUInteger encoding) {
                    return initWithBytes({self, cmd}, bytes, {}, encoding);
                })
        .method(
            "initWithBytes:length:encoding:",
            [](id self, SEL cmd, const void* bytes, NSUInteger size, NSUInteger encoding) {
                return initWithBytes({self, cmd}, static_cast<const char*>(bytes), size, encoding);
            })
        .method("mutableCopyWithZone:", [](id self, SEL, void*) {
            return handedOver(makeMutableString(Text(self).bytes()));
        });
}

/// As on Apple's systems, the empty string is found nowhere.
NSRange find(MethodCall call, id wanted) {
    const Text text(call.self);
    const Text part(call, wanted);
    const std::size_t at = text.bytes().find(part.bytes());
    if (at == std::string_view::npos || part.bytes().empty()) {
        return {NSNotFound, 0};
    }
    return {utf16Length(text.bytes().substr(0, at)), part.length()};
}

void addComparison(BuiltinClass& string) {
    const auto isEqual = [](id self, SEL, id other) {
        return isInstance(other, NSStringClass) && Text(self).bytes() == Text(other).bytes();
    };
    string.method("isEqual:", isEqual)
        .method("isEqualToString:", isEqual)
        .method("hash",
                [](id self, SEL) { return std::hash<std::string_view>()(Text(self).bytes()); })
        .method("compare:",
                [](id self, SEL cmd, id other) {
                    return comparison(toUtf16(Text(self).bytes()),
                                      toUtf16(Text({self, cmd}, other).bytes()));
                })
        .method("caseInsensitiveCompare:",
                [](id self, SEL cmd, id other) {
                    return comparison(toUtf16(lowercase(Text(self).bytes())),
                                      toUtf16(lowercase(Text({self, cmd}, other).bytes())));
                })
        .method("hasPrefix:",
                [](id self, SEL cmd, id prefix) {
                    const Text part({self, cmd}, prefix);
                    return !part.bytes().empty() && Text(self).bytes().starts_with(part.bytes());
                })
        .method("hasSuffix:",
                [](id self, SEL cmd, id suffix) {
                    const Text part({self, cmd}, suffix);
                    return !part.bytes().empty() && Text(self).bytes().ends_with(part.bytes());
                })
        .method("rangeOfString:",
                [](id self, SEL cmd, id part) {
                    return find({self, cmd}, part);
                })
        .method("containsString:", [](id self, SEL cmd, id part) {
            return find({self, cmd}, part).length != 0;
        });
}

id substring(MethodCall call, NSRange range) {
    const Text text(call.self);
    text.requireRange(call, range);
    return newString(text.slice(range));
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
    std::vector<std::string_view> parts;
    for (std::size_t at; !separator.empty() && (at = text.find(separator)) != text.npos;) {
        parts.push_back(text.substr(0, at));
        text.remove_prefix(at + separator.size());
    }
    parts.push_back(text);
    return parts;
}

void addDerivedStrings(BuiltinClass& string) {
    string.method("description", [](id self, SEL) { return self; })
        .method("substringWithRange:",
                [](id self, SEL cmd, NSRange range) {
                    return substring({self, cmd}, range);
                })
        .method("substringToIndex:",
                [](id self, SEL cmd, NSUInteger end) {
                    return substring({self, cmd}, {0, end});
                })
        .method("substringFromIndex:",
                [](id self, SEL cmd, NSUInteger start) {
                    const NSUInteger length = Text(self).length();
                    return substring({self, cmd}, {start, length - std::min(start, length)});
                })
        .method("stringByAppendingString:",
                [](id self, SEL cmd, id tail) {
                    return newString(Text(self).str() + Text({self, cmd}, tail).str());
                })
        .method("stringByReplacingOccurrencesOfString:withString:",
                [](id self, SEL cmd, id target, id replacement) {
                    const Text text(self);
                    const Text added({self, cmd}, replacement);
                    const auto parts = split(text.bytes(), Text({self, cmd}, target).bytes());
                    std::string result(parts[0]);
                    for (std::size_t index = 1; index < parts.size(); ++index) {
                        result.append(added.bytes()).append(parts[index]);
                    }
                    return newString(result);
                })
        .method("componentsSeparatedByString:",
                [](id self, SEL cmd, id separator) {
                    const Text text(self);
                    Elements components;
                    for (auto part : split(text.bytes(), Text({self, cmd}, separator).bytes())) {
                        components.push_back(makeString(part));
                    }
                    return autoreleased(makeCollection(NSArrayClass, components));
                })
        .method("capitalizedString",
                [](id self, SEL) { return newString(capitalized(Text(self).bytes())); })
        .method("lowercaseString",
                [](id self, SEL) { return newString(lowercase(Text(self).bytes())); })
        .method("uppercaseString",
                [](id self, SEL) { return newString(uppercase(Text(self).bytes())); });
}

std::string withoutLeading(std::string text, const char* characters) {
    return text.erase(0, text.find_first_not_of(characters));
}

constexpr const char* whitespace = " \t\r\n";

long integerIn(id string) {
    return std::strtol(Text(string).str().c_str(), nullptr, 10);
}

double realIn(id string) {
    const std::string text = withoutLeading(Text(string).str(), whitespace);
    // Cut short, or strtod would also read "inf", "nan" and hexadecimal.
    const std::string decimal = text.substr(0, text.find_first_not_of("+-.0123456789eE"));
    return strtod_l(decimal.c_str(), nullptr, neutralLocale());
}

void addNumericValues(BuiltinClass& string) {
    string.method("integerValue", [](id self, SEL) { return integerIn(self); })
        .method("longLongValue", [](id self, SEL) { return integerIn(self); })
        .method(
            "intValue",
            [](id self, SEL) -> int { return std::clamp<long>(integerIn(self), INT_MIN, INT_MAX); })
        .method("doubleValue", [](id self, SEL) { return realIn(self); })
        .method("floatValue", [](id self, SEL) { return static_cast<float>(realIn(self)); })
        .method("boolValue", [](id self, SEL) {
            return withoutLeading(Text(self).str(), whitespace).find_first_of("YyTt") == 0 ||
                   integerIn(self) != 0;
        });
}

/// Checks first, so that an error names the method that the user called and not the primitive.
void replace(MethodCall call, NSRange range, id replacement) {
    checkReplacement(call, range, replacement);
    sendMessage(call.self, "replaceCharactersInRange:withString:"_sel, range, replacement);
}

void addMutation(BuiltinClass& string) {
    string.classMethod("stringWithCapacity:", factory<"initWithCapacity:", NSUInteger>)
        .method("initWithCapacity:", initIgnoringCapacity)
        .method("appendString:",
                [](id self, SEL cmd, id tail) {
                    replace({self, cmd}, {Text(self).length(), 0}, tail);
                })
        .method("setString:",
                [](id self, SEL cmd, id text) {
                    replace({self, cmd}, {0, Text(self).length()}, text);
                })
        .method("insertString:atIndex:",
                [](id self, SEL cmd, id text, NSUInteger index) {
                    replace({self, cmd}, {index, 0}, text);
                })
        .method("deleteCharactersInRange:", [](id self, SEL cmd, NSRange range) {
            replace({self, cmd}, range, toId(makeString("")));
        });
}

}  // namespace

void installStringMethods() {
    BuiltinClass string(NSStringClass, "");
    addCreation(string);
    addComparison(string);
    addDerivedStrings(string);
    addNumericValues(string);
    BuiltinClass mutableString(NSMutableStringClass, "");
    addMutation(mutableString);
}

locale_t neutralLocale() {
    static const locale_t locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    if (locale == nullptr) {
        fatal("the C library has no C.UTF-8 locale");
    }
    return locale;
}

}  // namespace miniobjc::runtime
