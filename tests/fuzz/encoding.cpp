// Type encodings: whatever the scanner accepts, everything built on it must understand.
#include "core/base/encoding.hpp"

#include <bit>
#include <memory>

#include "calls/method_shape.hpp"
#include "fuzz.hpp"

using namespace miniobjc;
using namespace miniobjc::runtime;

namespace {

void checkType(std::string_view type) {
    std::string_view rest = type;
    expect(takeType(rest) == type, "a type ends in the same place when it stands alone");
    expect(couldHaveSameFields(type, type), "a type has its own fields");
    const std::optional<TypeLayout> layout = layoutOf(type);
    if (layout) {
        expect(std::has_single_bit(layout->alignment) && layout->size % layout->alignment == 0,
               "a size is a multiple of its alignment, which is a power of two");
    }
    const char code = withoutQualifiers(type).front();
    if (const auto fields = code == '{' || code == '(' ? aggregateFields(type) : std::nullopt) {
        for (const std::string_view field : *fields) {
            checkType(field);
            expect(
                !layout || layoutOf(field).value_or(TypeLayout{SIZE_MAX, 1}).size <= layout->size,
                "a field fits in its struct");
        }
    }
}

/// ASan sees it if a call takes a value to be larger than its type.
void callWithZeros(const MethodShape& shape) {
    constexpr std::size_t largest = 4096;
    std::vector<std::vector<std::byte>> values;
    std::vector<void*> arguments;
    for (const ValueType& type : shape.arguments()) {
        if (type.size() > largest) {
            return;
        }
        arguments.push_back(values.emplace_back(type.size()).data());
    }
    // Our callee returns nothing, which will not do for a result in the x87 registers.
    if (shape.result().size() <= largest && shape.result().alignment() < alignof(long double)) {
        std::vector<std::byte> result(shape.result().size());
        static SEL received = nullptr;
        received = nullptr;
        // A struct result may take the first register, so the selector is passed twice.
        SEL selector = sel_registerName("fuzz");
        const auto callee = +[](SEL, SEL second) { received = second; };
        shape.call(reinterpret_cast<IMP>(callee), reinterpret_cast<id>(selector), selector,
                   result.data(), arguments.data());
        expect(received == selector, "a call reaches its IMP");
    }
}

}  // namespace

void fuzz(std::string_view input) {
    std::vector<std::string_view> types;
    if (!accepts(ErrorKind::BadEncoding, [&] { types = splitMethodTypes(input); })) {
        return;
    }
    for (const std::string_view type : types) {
        checkType(type);
    }
    const Signature signature{std::string(input)};  // Not interned, so that it can be freed.
    const std::unique_ptr<const MethodShape> shape(&MethodShape::of(signature));
    expect(shape->allArguments().size() + 1 == std::max<std::size_t>(types.size(), 1),
           "a shape has every argument");
    if (shape->isCallable()) {
        callWithZeros(*shape);
    }
}
