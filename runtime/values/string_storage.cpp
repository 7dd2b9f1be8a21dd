// The three kinds of string, and the primitives that know them apart.
//
// A tagged string keeps its length in the lowest four bits of the payload, and its characters above
// them, the first one lowest: up to 7 of 8 bits each, or 8 or 9 letters and digits of 6 bits each.
#include <boost/locale/utf.hpp>

#include "startup.hpp"
#include "values/string.hpp"

MINIOBJC_BUILTIN_CLASS(NSString);
MINIOBJC_BUILTIN_CLASS(NSMutableString);
MINIOBJC_BUILTIN_CLASS(NSConstantString);
MINIOBJC_BUILTIN_CLASS(NSTaggedPointerString);

namespace miniobjc::runtime {
namespace {

namespace utf = boost::locale::utf;

constexpr char32_t replacementCharacter = 0xfffd;
constexpr char32_t lastCodePoint = 0x10ffff;

template <class Unit, class Visit>
void forEachCodePoint(std::basic_string_view<Unit> text, Visit visit) {
    for (auto at = text.begin(); at != text.end();) {
        const auto start = at;
        const char32_t point = utf::utf_traits<Unit>::decode(at, text.end());
        at = point <= lastCodePoint ? at : start + 1;
        visit(point);  // Above the last code point if the text is malformed.
    }
}

template <class Unit>
void append(std::basic_string<Unit>& text, char32_t point) {
    utf::utf_traits<Unit>::encode(point <= lastCodePoint ? point : replacementCharacter,
                                  std::back_inserter(text));
}

constinit objc_class heapClass{};
constinit objc_class heapMetaclass{};

struct HeapString : foundation::NSMutableString {
    std::string bytes;
    NSUInteger length = 0;
    bool isMutable = false;

    void assign(std::string_view text) {
        bytes = text;
        length = utf16Length(bytes);
    }
};

HeapString& heapString(id string) {
    return detail::selfAs<HeapString>(string);
}

Ref<Object> makeHeapString(std::string_view text, bool isMutable) {
    Ref<HeapString> string = make<HeapString>();
    string->assign(text);
    string->isMutable = isMutable;
    return string;
}

constexpr std::string_view sixBitAlphabet =
    "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
constexpr std::size_t longestOfBytes = 7;
constexpr std::size_t longestOfSixBits = 9;
constexpr int lengthBits = 4;

std::optional<std::uintptr_t> pack(std::string_view text) {
    if (text.size() > longestOfSixBits) {
        return {};
    }
    const bool usesBytes = text.size() <= longestOfBytes;
    std::uintptr_t payload = 0;
    for (auto at = text.rbegin(); at != text.rend(); ++at) {
        const std::size_t code =
            usesBytes ? static_cast<unsigned char>(*at) : sixBitAlphabet.find(*at);
        if (code > 0x7f) {
            return {};
        }
        payload = payload << (usesBytes ? 8 : 6) | code;
    }
    return payload << lengthBits | text.size();
}

std::string unpack(std::uintptr_t payload) {
    std::string text(payload & ((1 << lengthBits) - 1), '\0');
    const bool usesBytes = text.size() <= longestOfBytes;
    payload >>= lengthBits;
    for (char& character : text) {
        character = usesBytes ? static_cast<char>(payload & 0x7f) : sixBitAlphabet[payload & 0x3f];
        payload >>= usesBytes ? 8 : 6;
    }
    return text;
}

/// A subclass of the user's is read through Apple's two primitives.
std::string readSubclass(id string) {
    std::u16string units(sendMessage<NSUInteger>(string, "length"_sel), u'\0');
    for (NSUInteger index = 0; index < units.size(); ++index) {
        units[index] = sendMessage<unsigned short>(string, "characterAtIndex:"_sel, index);
    }
    return toUtf8(units);
}

bool hasFixedBytes(id string) {
    return isInstance(string, NSConstantStringClass) ||
           (isInstance(string, heapClass) && !heapString(string).isMutable);
}

/// The bytes last as long as the string does, or if it has none to lend, as long as the pool.
const char* utf8String(id self, SEL /*cmd*/) {
    id owner = hasFixedBytes(self) ? self : autoreleased(makeHeapString(Text(self).bytes(), false));
    return Text(owner).bytes().data();
}

void replaceCharacters(MethodCall call, NSRange range, id replacement) {
    HeapString& string = heapString(call.self);
    checkReplacement(call, range, replacement);
    const Text old(call.self);
    const Text added(replacement);
    if (range.location == string.length) {
        string.bytes += added.bytes();
        string.length += added.length();
    } else {
        const NSRange rest{NSMaxRange(range), string.length - NSMaxRange(range)};
        string.assign(old.slice({0, range.location}) + added.str() + old.slice(rest));
    }
}

void addReadingPrimitives(BuiltinClass& cls) {
    cls.method("length", [](id self, SEL) { return Text(self).length(); })
        .method("characterAtIndex:", [](id self, SEL cmd, NSUInteger index) -> unsigned short {
            const Text text(self);
            text.requireRange({self, cmd}, {index, 1});
            return text.unitAt(index);
        });
}

id checkedString(MethodCall call, id argument) {
    call.requireInstance(argument, NSStringClass);
    return argument;
}

}  // namespace

void installStringStorage() {
    BuiltinClass(NSStringClass, NSStringMetaclass, "NSString", &NSObjectClass)
        .instancesAre(detail::describeClass<foundation::NSString, Object>())
        .classMethod("allocWithZone:",
                     [](Class self, SEL, void* zone) {
                         const bool isMutable = self == &NSMutableStringClass;
                         return isMutable || self == &NSStringClass
                                    ? handedOver(makeHeapString("", isMutable))
                                    : _objc_rootAllocWithZone(self, zone);
                     })
        .method("length", abstractMethod<NSUInteger>)
        .method("characterAtIndex:", abstractMethod<unsigned short, NSUInteger>)
        .method("UTF8String", utf8String)
        .method("copyWithZone:", [](id self, SEL, void*) {
            return hasFixedBytes(self) ? objc_retain(self)
                                       : handedOver(makeString(Text(self).bytes()));
        });
    BuiltinClass(NSMutableStringClass, NSMutableStringMetaclass, "NSMutableString", &NSStringClass)
        .instancesAre(detail::describeClass<foundation::NSMutableString, Object>())
        .method("replaceCharactersInRange:withString:", abstractMethod<void, NSRange, id>);

    BuiltinClass heap(heapClass, heapMetaclass, "__NSCFString", &NSMutableStringClass);
    heap.instancesAre(detail::describeClass<HeapString, Object>())
        .method("replaceCharactersInRange:withString:",
                [](id self, SEL cmd, NSRange range, id replacement) {
                    replaceCharacters({self, cmd}, range, replacement);
                });
    addReadingPrimitives(heap);

    const auto refuseToAllocate = [](Class self, SEL, void*) -> id {
        refuse(ErrorKind::CannotConstruct, "an {} cannot be allocated: use NSString", self->name());
    };
    BuiltinClass constant(NSConstantStringClass, NSConstantStringMetaclass, "NSConstantString",
                          &NSStringClass);
    constant.flags(ClassFlag::RawIsa | ClassFlag::Immortal)
        .classMethod("allocWithZone:", refuseToAllocate);
    addReadingPrimitives(constant);

    BuiltinClass tagged(NSTaggedPointerStringClass, NSTaggedPointerStringMetaclass,
                        "NSTaggedPointerString", &NSStringClass);
    tagged.classMethod("allocWithZone:", refuseToAllocate);
    addReadingPrimitives(tagged);
    if (_objc_taggedPointersEnabled()) {
        _objc_registerTaggedPointerClass(OBJC_TAG_NSString, &NSTaggedPointerStringClass);
    }
}

Text::Text(id string) {
    if (isInstance(string, heapClass)) {
        bytes_ = heapString(string).bytes;
        length_ = heapString(string).length;
    } else if (isInstance(string, NSConstantStringClass)) {
        const auto* literal = reinterpret_cast<const ConstantString*>(string);
        bytes_ = {literal->bytes, literal->size};
    } else {
        bytes_ = unpacked_ = realClass(string) == &NSTaggedPointerStringClass
                                 ? unpack(_objc_getTaggedPointerValue(string))
                                 : readSubclass(string);
    }
}

Text::Text(MethodCall call, id argument) : Text(checkedString(call, argument)) {}

NSUInteger Text::length() const {
    return length_ ? *length_ : utf16Length(bytes_);
}

char16_t Text::unitAt(NSUInteger index) const {
    return length() == bytes_.size() ? static_cast<unsigned char>(bytes_[index])
                                     : toUtf16(bytes_)[index];
}

std::string Text::slice(NSRange range) const {
    return length() == bytes_.size() ? std::string(bytes_.substr(range.location, range.length))
                                     : toUtf8(toUtf16(bytes_).substr(range.location, range.length));
}

void Text::requireRange(MethodCall call, NSRange range) const {
    const NSUInteger units = length();
    if (range.location > units || range.length > units - range.location) {
        call.fail(ErrorKind::OutOfRange,
                  fmt::format("Range {{{}, {}}} out of bounds; string length {}", range.location,
                              range.length, units));
    }
}

Ref<Object> makeString(std::string_view text) {
    if (const auto payload = pack(text); payload && _objc_taggedPointersEnabled()) {
        return static_cast<Object*>(_objc_makeTaggedPointer(OBJC_TAG_NSString, *payload));
    }
    return makeHeapString(text, false);
}

Ref<Object> makeMutableString(std::string_view text) {
    return makeHeapString(text, true);
}

id initString(MethodCall call, std::string_view text) {
    const Ref<Object> allocated = detail::adoptId(call.self);
    if (!isInstance(call.self, heapClass)) {
        call.failAsAbstract();
    }
    if (!heapString(call.self).isMutable) {
        return handedOver(makeString(text));
    }
    heapString(call.self).assign(text);
    return handedOver(allocated);
}

bool isMutableString(id string) {
    return isInstance(string, heapClass) ? heapString(string).isMutable
                                         : isInstance(string, NSMutableStringClass);
}

void checkReplacement(MethodCall call, NSRange range, id replacement) {
    if (!isMutableString(call.self)) {
        refuse(ErrorKind::InvalidArgument, "Attempt to mutate immutable object with {}",
               nameOf(call.selector));
    }
    call.requireInstance(replacement, NSStringClass);
    Text(call.self).requireRange(call, range);
}

bool isUtf8(std::string_view text) {
    bool isValid = true;
    forEachCodePoint(text, [&](char32_t point) { isValid = isValid && point <= lastCodePoint; });
    return isValid;
}

NSUInteger utf16Length(std::string_view text) {
    NSUInteger length = 0;
    forEachCodePoint(
        text, [&](char32_t point) { length += point > 0xffff && point <= lastCodePoint ? 2 : 1; });
    return length;
}

std::u16string toUtf16(std::string_view text) {
    std::u16string units;
    forEachCodePoint(text, [&](char32_t point) { append(units, point); });
    return units;
}

std::string toUtf8(std::u16string_view units) {
    std::string text;
    forEachCodePoint(units, [&](char32_t point) { append(text, point); });
    return text;
}

std::string mapCodePoints(std::string_view text, char32_t (*change)(char32_t)) {
    std::string changed;
    forEachCodePoint(text, [&](char32_t point) { append(changed, change(point)); });
    return changed;
}

}  // namespace miniobjc::runtime
