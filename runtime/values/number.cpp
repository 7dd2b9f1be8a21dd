#include "values/number.hpp"

#include <cmath>
#include <cstring>
#include <optional>

#include "startup.hpp"
#include "values/string.hpp"
#include "values/value.hpp"

MINIOBJC_BUILTIN_CLASS(NSNumber);

namespace miniobjc::runtime {
namespace {

constinit objc_class concreteClass{};
constinit objc_class concreteMetaclass{};

struct HeapNumber : foundation::NSNumber {
    NumberValue number{'i', 0};
};

bool fitsInTag(long double value) {
    const bool isNegativeZero = value == 0 && std::signbit(value);
    return value >= -taggedNumberLimit && value < taggedNumberLimit && !isNegativeZero &&
           static_cast<long long>(value) == value;
}

/// C's conversion, made total: beyond 64 bits a value sticks at the limit, and NaN is 0.
template <class T>
T convert(NumberValue number) {
    if constexpr (std::is_floating_point_v<T> || std::is_same_v<T, bool>) {
        return static_cast<T>(number.value);
    } else {
        const bool isReal = number.type == 'f' || number.type == 'd';
        const long double highest = isReal && std::is_signed_v<T> ? LLONG_MAX : ULLONG_MAX;
        const long double value = std::isnan(number.value)
                                      ? 0
                                      : std::clamp<long double>(number.value, LLONG_MIN, highest);
        return value < 0 ? static_cast<T>(static_cast<long long>(value))
                         : static_cast<T>(static_cast<unsigned long long>(value));
    }
}

/// NaN equals itself and comes first, so that any number can be sorted and be a key.
NSInteger compareNumbers(id one, id other) {
    const long double left = valueOfNumber(one).value;
    const long double right = valueOfNumber(other).value;
    return std::isunordered(left, right) ? comparison(!std::isnan(left), !std::isnan(right))
                                         : comparison(left, right);
}

BOOL isEqualToNumber(id self, SEL /*cmd*/, id other) {
    return reportingErrors(
        [&] { return isInstance(other, NSNumberClass) && compareNumbers(self, other) == 0; });
}

NSUInteger hashOf(NumberValue number) {
    return convert<NSUInteger>(number) * 2654435761U +
           convert<NSUInteger>({'d', std::fmod(number.value, 1.0L) * (1LL << 52)});
}

std::string textOf(NumberValue number) {
    if (number.type == 'f' || number.type == 'd') {
        return fmt::format("{:.{}g}", convert<double>(number), number.type == 'f' ? 7 : 16);
    }
    return number.value < 0 ? std::to_string(convert<long long>(number))
                            : std::to_string(convert<unsigned long long>(number));
}

/// Writes the number as its own type, if that takes `size` bytes or `size` is not known.
void getValue(MethodCall call, void* buffer, std::optional<NSUInteger> size) {
    requireNonNull(buffer, "getValue: the buffer");
    const NumberValue number = valueOfNumber(call.self);
    const auto write = [&](auto value) {
        if (size.value_or(sizeof value) != sizeof value) {
            call.fail(ErrorKind::InvalidArgument,
                      fmt::format("Cannot get value with size {}. The type encoded as {} is "
                                  "expected to be {} bytes",
                                  *size, number.type, sizeof value));
        }
        std::memcpy(buffer, &value, sizeof value);
    };
    switch (number.type) {
        case 'f':
            return write(convert<float>(number));
        case 'd':
            return write(convert<double>(number));
        case 'B':
        case 'c':
        case 'C':
            return write(convert<std::uint8_t>(number));
        case 's':
        case 'S':
            return write(convert<std::uint16_t>(number));
        case 'i':
        case 'I':
            return write(convert<std::uint32_t>(number));
        default:
            return write(convert<std::uint64_t>(number));
    }
}

/// For "Int", adds +numberWithInt:, -initWithInt: and -intValue.
template <class T>
void addType(BuiltinClass& cls, std::string name) {
    static constexpr char type = detail::typeCode<T>();
    cls.classMethod("numberWith" + name + ':', [](Class, SEL, T value) {
        return autoreleased(makeNumber({type, static_cast<long double>(value)}));
    });
    cls.method("initWith" + name + ':', [](id self, SEL, T value) {
        objc_release(self);
        return handedOver(makeNumber({type, static_cast<long double>(value)}));
    });
    name[0] += 'a' - 'A';
    cls.method(name + "Value", [](id self, SEL) {
        const std::optional<std::int64_t> whole = taggedInteger(self);
        return whole ? static_cast<T>(*whole) : convert<T>(valueOfNumber(self));
    });
}

template <class T>
T read(const Number& number) {
    return reportingErrors([&] { return number ? convert<T>(valueOfNumber(toId(number))) : 0; });
}

}  // namespace

void installNumber() {
    BuiltinClass number(NSNumberClass, NSNumberMetaclass, "NSNumber", &NSValueClass);
    number.instancesAre(detail::describeClass<foundation::NSNumber, Object>());
    addType<bool>(number, "Bool");
    addType<signed char>(number, "Char");
    addType<unsigned char>(number, "UnsignedChar");
    addType<short>(number, "Short");
    addType<unsigned short>(number, "UnsignedShort");
    addType<int>(number, "Int");
    addType<unsigned>(number, "UnsignedInt");
    addType<long>(number, "Long");
    addType<unsigned long>(number, "UnsignedLong");
    addType<long>(number, "LongLong");
    addType<unsigned long>(number, "UnsignedLongLong");
    addType<NSInteger>(number, "Integer");
    addType<NSUInteger>(number, "UnsignedInteger");
    addType<float>(number, "Float");
    addType<double>(number, "Double");

    const auto describe = [](id self, SEL) {
        return autoreleased(makeString(textOf(valueOfNumber(self))));
    };
    number.classMethod("allocWithZone:", allocateInCluster<NSNumberClass, concreteClass>)
        .method(
            "objCType",
            [](id self, SEL) { return &numberTypes[numberTypes.find(valueOfNumber(self).type)]; })
        .method("getValue:",
                [](id self, SEL cmd, void* buffer) {
                    getValue({self, cmd}, buffer, {});
                })
        .method("getValue:size:",
                [](id self, SEL cmd, void* buffer, NSUInteger size) {
                    getValue({self, cmd}, buffer, size);
                })
        .method("compare:",
                [](id self, SEL cmd, id other) {
                    MethodCall{self, cmd}.requireInstance(other, NSNumberClass);
                    return compareNumbers(self, other);
                })
        .method("isEqual:", isEqualToNumber)
        .method("isEqualToNumber:", isEqualToNumber)
        .method("isEqualToValue:", isEqualToNumber)
        .method("hash", [](id self, SEL) { return hashOf(valueOfNumber(self)); })
        .method("copyWithZone:", copyByRetaining)
        .method("stringValue", describe)
        .method("description", describe);

    BuiltinClass(concreteClass, concreteMetaclass, "__NSCFNumber", &NSNumberClass)
        .instancesAre(detail::describeClass<HeapNumber, Object>());
    if (_objc_taggedPointersEnabled()) {
        _objc_registerTaggedPointerClass(OBJC_TAG_NSNumber, &concreteClass);
    }
}

Ref<Object> makeNumber(NumberValue number) {
    if (areTagsEnabled && fitsInTag(number.value)) {
        return makeInteger(number.type, static_cast<std::int64_t>(number.value));
    }
    Ref<HeapNumber> object = make<HeapNumber>();
    object->number = number;
    return object;
}

NumberValue valueOfNumber(id number) {
    if (isTaggedPointer(number)) {
        const std::intptr_t payload = _objc_getTaggedPointerSignedValue(number);
        return {numberTypes[(payload & ((1 << numberTypeBits) - 1)) * 2],
                static_cast<long double>(payload >> numberTypeBits)};
    }
    if (!isInstance(number, concreteClass)) {
        refuse(ErrorKind::WrongClass, "this {} holds no number: NSNumber cannot be subclassed",
               realClass(number)->name());
    }
    return detail::selfAs<HeapNumber>(number).number;
}

}  // namespace miniobjc::runtime

namespace miniobjc {

Ref<Object> Number::ofInteger(char type, unsigned long long bits) {
    const bool isSigned = type >= 'a';
    return runtime::makeNumber({type, isSigned
                                          ? static_cast<long double>(static_cast<long long>(bits))
                                          : static_cast<long double>(bits)});
}

Ref<Object> Number::ofReal(char type, double value) {
    return runtime::makeNumber({type, value});
}

long long Number::asSigned() const {
    return runtime::read<long long>(*this);
}

unsigned long long Number::asUnsigned() const {
    return runtime::read<unsigned long long>(*this);
}

double Number::asDouble() const {
    return runtime::read<double>(*this);
}

}  // namespace miniobjc
