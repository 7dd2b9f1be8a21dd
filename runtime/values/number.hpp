// NSNumber: a number that remembers its C type. A whole number that fits in 56 bits is a tagged
// pointer, whatever its type but BOOL:
//
//   | the value, signed (56 bits) | which type (4 bits) | tag 3 | 1 |
#pragma once

#include "values/value_class.hpp"

MINIOBJC_DECLARE_BUILTIN_CLASS(NSValue);
MINIOBJC_DECLARE_BUILTIN_CLASS(NSNumber);

namespace miniobjc::runtime {

struct NumberValue {
    char type;          // An encoding, one of "csiqfdCSIQB".
    long double value;  // It holds every 64-bit integer and every double exactly.
};

Ref<Object> makeNumber(NumberValue number);
/// `number` is an NSNumber.
NumberValue valueOfNumber(id number);
/// Nothing unless `type` is the encoding of a number.
std::optional<NumberValue> numberAt(const void* bytes, std::string_view type);
NSUInteger hashOf(NumberValue number);

/// The class of an NSValue that is no NSNumber, which reflection/value.cpp defines.
inline constinit ClassPair concreteValueClass;
/// Whether `object` is such a value, with the type and the value of `number`.
bool isValueOfNumber(id object, id number);

/// Calls `use` with a zero of the C type of number that `code` encodes.
template <class Use>
[[gnu::always_inline]] inline auto withNumberType(char code, const Use& use) {
    switch (code) {
        case 'B':
            return use(false);
        case 'c':
            return use(std::int8_t{});
        case 'C':
            return use(std::uint8_t{});
        case 's':
            return use(std::int16_t{});
        case 'S':
            return use(std::uint16_t{});
        case 'i':
        case 'l':
            return use(std::int32_t{});
        case 'I':
        case 'L':
            return use(std::uint32_t{});
        case 'q':
            return use(std::int64_t{});
        case 'Q':
            return use(std::uint64_t{});
        case 'f':
            return use(0.0F);
        default:
            return use(0.0);
    }
}

// Tagged numbers are most numbers, and these two spare them the slow way through long double.

/// Each letter is followed by a NUL, so that -objCType can point at it.
constexpr std::string_view numberTypes{"c\0s\0i\0q\0f\0d\0C\0S\0I\0Q\0B\0", 22};
constexpr int numberTypeBits = 4;
constexpr std::int64_t taggedNumberLimit = 1LL << 55;

[[gnu::always_inline]] inline Ref<Object> makeInteger(char type, std::int64_t value) {
    if (!areTagsEnabled || type == 'B' || value < -taggedNumberLimit || value >= taggedNumberLimit)
        [[unlikely]] {
        return makeNumber({type, static_cast<long double>(value)});
    }
    const std::uintptr_t payload =
        static_cast<std::uintptr_t>(value) << numberTypeBits | numberTypes.find(type) / 2;
    return detail::adoptId(
        static_cast<id>(scramble(payload << basicPayloadShift | OBJC_TAG_NSNumber << 1)));
}

/// Nothing unless `object` is a tagged number.
inline std::optional<std::int64_t> taggedInteger(id object) noexcept {
    if (!hasBasicTag(object, OBJC_TAG_NSNumber)) {
        return std::nullopt;
    }
    return static_cast<std::int64_t>(unscramble(object)) >> (basicPayloadShift + numberTypeBits);
}

}  // namespace miniobjc::runtime
