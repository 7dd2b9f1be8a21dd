// The methods of NSString and NSMutableString.
#include "values/string.hpp"

#include <cstdlib>
#include <optional>

#include "startup.hpp"
#include "values/collection.hpp"
#include "values/string_search.hpp"

namespace miniobjc::runtime {
namespace {

constexpr NSUInteger asciiEncoding = 1;  // NSASCIIStringEncoding
constexpr NSUInteger utf8Encoding = 4;   // NSUTF8StringEncoding

id newString(Units units) {
    return autoreleased(makeStringOfUnits(units));
}

std::u16string widened(id string) {
    std::u16string units;
    Characters(string).appendTo(units);
    return units;
}

std::u16string capitalized(std::u16string_view text) {
    std::u16string result;
    while (!text.empty()) {
        const std::size_t space = text.find_first_of(u" \t\r\n");
        const std::u16string_view word = text.substr(0, space == text.npos ? space : space + 1);
        const std::size_t first = startsSequence(word, 1, {}) ? 1 : 2;
        result += changeCase(word.substr(0, first), Case::Upper);
        result += changeCase(word.substr(first), Case::Lower);
        text.remove_prefix(word.size());
    }
    return result;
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
    std::string_view text = size ? std::string_view(bytes, *size) : bytes;
    if (!isUtf8(text) || (encoding == asciiEncoding && !isAscii(text))) {
        objc_release(call.self);
        return nil;
    }
    text.remove_prefix(text.starts_with("\xef\xbb\xbf") ? 3 : 0);  // A byte order mark.
    return isAscii(text) ? initString(call, Units(text)) : initString(call, Units(toUtf16(text)));
}

void addCreation(BuiltinClass& string) {
    string.classMethod("string", factory<"init">)
        .classMethod("stringWithString:", factory<"initWithString:", id>)
        .classMethod("stringWithUTF8String:", factory<"initWithUTF8String:", const char*>)
        .classMethod("stringWithCString:encoding:",
                     factory<"initWithCString:encoding:", const char*, NSUInteger>)
        .method("initWithString:",
                [](id self, SEL cmd, id other) {
                    if (isFixedPlaceholder(self) && isFixedString(other)) {
                        return objc_retain(other);
                    }
                    const MethodCall call{self, cmd};
                    orRelease(self, [&] { call.requireInstance(other, &NSStringClass); });
                    return initString(call, Characters(other));
                })
        .method("initWithCharacters:length:",
                [](id self, SEL cmd, const unsigned short* units, NSUInteger length) {
                    if (length > 0) {
                        orRelease(self, [&] { requireNonNull(units, "NSString: the characters"); });
                    }
                    return initString(
                        {self, cmd},
                        std::u16string_view(reinterpret_cast<const char16_t*>(units), length));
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
            return handedOver(makeMutableStringOfUnits(Characters(self)));
        });
}

NSUInteger lengthOf(id string) {
    return sendMessage<NSUInteger>(string, "length"_sel);
}

NSUInteger checkedOptions(MethodCall call, NSUInteger options) {
    if ((options & ~NSUInteger{SearchOption::All}) != 0) {
        call.fail(ErrorKind::InvalidArgument,
                  fmt::format("the options {:#x} are not all known", options));
    }
    return options;
}

NSRange findInString(MethodCall call, id wanted, NSUInteger options, NSRange range) {
    const Characters text(call.self);
    const Characters part(call, wanted);
    call.requireRange<MethodCall::Whole::String>(range, text.size());
    return Search(part, checkedOptions(call, options)).in(text, range);
}

/// The matches that do not overlap, in ascending order.
std::vector<NSRange> findAll(Units text, Units wanted, NSUInteger options, NSRange range) {
    const bool isBackwards = (options & SearchOption::Backwards) != 0;
    Search search(wanted, options);
    std::vector<NSRange> matches;
    for (NSRange match; (match = search.in(text, range)).length > 0;) {
        matches.push_back(match);
        const NSUInteger start = isBackwards ? range.location : NSMaxRange(match);
        const NSUInteger end = isBackwards ? match.location : NSMaxRange(range);
        range = {start, (options & SearchOption::Anchored) == 0 ? end - start : 0};
    }
    if (isBackwards) {
        std::ranges::reverse(matches);
    }
    return matches;
}

/// Calls `visit` with what is before each match, and then with what is after the last.
template <class Visitor>
void forEachBetween(Units text, const std::vector<NSRange>& matches, Visitor visit) {
    NSUInteger start = 0;
    for (const NSRange match : matches) {
        visit(text.slice({start, match.location - start}));
        start = NSMaxRange(match);
    }
    visit(text.slice({start, text.size() - start}));
}

/// Gives how many there were.
NSUInteger replaceAll(StringBuffer& result, MethodCall call, id target, id replacement,
                      NSUInteger options, NSRange range) {
    const Characters text(call.self);
    const Characters added(call, replacement);
    call.requireRange<MethodCall::Whole::String>(range, text.size());
    const auto matches =
        findAll(text, Characters(call, target), checkedOptions(call, options), range);
    Units before;
    forEachBetween(text, matches, [&](Units kept) {
        result.append(std::exchange(before, static_cast<Units>(added)));
        result.append(kept);
    });
    return matches.size();
}

id replacingAll(MethodCall call, id target, id replacement, NSUInteger options, NSRange range) {
    StringBuffer result;
    replaceAll(result, call, target, replacement, options, range);
    return autoreleased(makeStringOfBuffer(std::move(result)));
}

bool hasAtEdge(MethodCall call, id part, NSUInteger edge) {
    const NSUInteger options = SearchOption::Literal | SearchOption::Anchored | edge;
    return findInString(call, part, options, {0, lengthOf(call.self)}).length > 0;
}

void addComparison(BuiltinClass& string) {
    string
        .method("compare:options:range:",
                [](id self, SEL cmd, id other, NSUInteger options, NSRange range) {
                    const MethodCall call{self, cmd};
                    return compareUnits(Characters(self).slice(call, range),
                                        Characters(call, other), checkedOptions(call, options));
                })
        .method("caseInsensitiveCompare:",
                [](id self, SEL cmd, id other) {
                    return compareUnits(Characters(self), Characters({self, cmd}, other),
                                        SearchOption::CaseInsensitive);
                })
        .method("hasPrefix:",
                [](id self, SEL cmd, id prefix) {
                    return hasAtEdge({self, cmd}, prefix, 0);
                })
        .method("hasSuffix:",
                [](id self, SEL cmd, id suffix) {
                    return hasAtEdge({self, cmd}, suffix, SearchOption::Backwards);
                })
        .method("rangeOfString:options:range:", withCall<findInString>)
        .method("rangeOfString:",
                [](id self, SEL cmd, id part) {
                    return findInString({self, cmd}, part, 0, {0, lengthOf(self)});
                })
        .method("containsString:", [](id self, SEL cmd, id part) {
            return findInString({self, cmd}, part, 0, {0, lengthOf(self)}).length > 0;
        });
}

id substring(MethodCall call, NSRange range) {
    return newString(Characters(call.self).slice(call, range));
}

NSRange composedAt(MethodCall call, NSUInteger index) {
    const Characters text(call.self);
    call.requireRange<MethodCall::Whole::String>({index, 1}, text.size());
    if (text.isWide()) {
        return graphemeAt(text.wide(), index);
    }
    const NSUInteger start = text[index] == '\n' && index > 0 ? index - 1 : index;
    return text.ascii().substr(start, 2) == "\r\n" ? NSRange{start, 2} : NSRange{index, 1};
}

void addParts(BuiltinClass& string) {
    string
        .method("getCharacters:range:",
                [](id self, SEL cmd, unsigned short* buffer, NSRange range) {
                    if (range.length > 0) {
                        requireNonNull(buffer, "getCharacters:range: the buffer");
                    }
                    Characters(self).slice({self, cmd}, range).visit([&](auto units) {
                        std::ranges::copy(units, buffer);
                    });
                })
        .method("rangeOfComposedCharacterSequenceAtIndex:", withCall<composedAt>)
        .method("substringWithRange:", withCall<substring>)
        .method("substringToIndex:",
                [](id self, SEL cmd, NSUInteger end) {
                    return substring({self, cmd}, {0, end});
                })
        .method("substringFromIndex:",
                [](id self, SEL cmd, NSUInteger start) {
                    const NSUInteger length = lengthOf(self);
                    return substring({self, cmd}, {start, length - std::min(start, length)});
                })
        .method("componentsSeparatedByString:", [](id self, SEL cmd, id separator) {
            const Characters text(self);
            Elements parts;
            forEachBetween(text,
                           findAll(text, Characters({self, cmd}, separator), 0, {0, text.size()}),
                           [&](Units part) { parts.push_back(makeStringOfUnits(part)); });
            return autoreleased(makeCollection(NSArrayClass, parts));
        });
}

void addDerivedStrings(BuiltinClass& string) {
    string.method("description", [](id self, SEL) { return self; })
        .method("stringByAppendingString:",
                [](id self, SEL cmd, id tail) {
                    StringBuffer both;
                    both.append(Characters(self));
                    both.append(Characters({self, cmd}, tail));
                    return autoreleased(makeStringOfBuffer(std::move(both)));
                })
        .method("stringByReplacingOccurrencesOfString:withString:",
                [](id self, SEL cmd, id target, id replacement) {
                    return replacingAll({self, cmd}, target, replacement, 0, {0, lengthOf(self)});
                })
        .method("stringByReplacingOccurrencesOfString:withString:options:range:",
                withCall<replacingAll>)
        .method("capitalizedString",
                [](id self, SEL) { return newString(Units(capitalized(widened(self)))); })
        .method(
            "lowercaseString",
            [](id self, SEL) { return newString(Units(changeCase(widened(self), Case::Lower))); })
        .method("uppercaseString", [](id self, SEL) {
            return newString(Units(changeCase(widened(self), Case::Upper)));
        });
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
    string.classMethod("string", emptyMutable)
        .classMethod("stringWithCapacity:", factory<"initWithCapacity:", NSUInteger>)
        .method("initWithCapacity:", initIgnoringCapacity)
        .method("appendString:",
                [](id self, SEL cmd, id tail) {
                    replace({self, cmd}, {lengthOf(self), 0}, tail);
                })
        .method("setString:",
                [](id self, SEL cmd, id text) {
                    replace({self, cmd}, {0, lengthOf(self)}, text);
                })
        .method("insertString:atIndex:",
                [](id self, SEL cmd, id text, NSUInteger index) {
                    replace({self, cmd}, {index, 0}, text);
                })
        .method("replaceOccurrencesOfString:withString:options:range:",
                [](id self, SEL cmd, id target, id replacement, NSUInteger options, NSRange range) {
                    StringBuffer result;
                    const NSUInteger count =
                        replaceAll(result, {self, cmd}, target, replacement, options, range);
                    replace({self, cmd}, {0, lengthOf(self)},
                            toId(makeStringOfBuffer(std::move(result))));
                    return count;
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
    addParts(string);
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
