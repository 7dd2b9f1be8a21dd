// Format strings. The input is used three ways: as a format, as plain text, and as the recipe for
// one conversion that the C library must agree on.
#include "frameworks/Foundation/format.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include <miniobjc/scopes.hpp>

#include "fuzz.hpp"
#include "values/string.hpp"

using namespace miniobjc;
using namespace miniobjc::runtime;

namespace {

std::string filled(const std::string* format, ...) {
    std::va_list arguments;
    va_start(arguments, format);
    const frameworks::VaEnd end{arguments};
    return frameworks::fillFormat(*format, arguments);
}

/// Zero is a valid argument of every type, in whichever register or stack slot it is looked for.
void formatZeros(const std::string& format) {
    constexpr std::size_t mostArguments = 12;
    const auto mayTakeArgument = [](char each) { return each == '%' || each == '*'; };
    if (std::cmp_greater(std::ranges::count_if(format, mayTakeArgument), mostArguments)) {
        return;
    }
    const auto pass = [&]<std::size_t... Index>(std::index_sequence<Index...>) {
        expect(isUtf8(filled(&format, (Index * 0)..., (Index * 0.0)...)), "the result is UTF-8");
    };
    accepts(ErrorKind::InvalidArgument,
            [&] { pass(std::make_index_sequence<2 * mostArguments>()); });
}

void formatPlainText(const std::string& text) {
    std::string escaped;
    for (const char each : text) {
        escaped.append(each == '%' ? 2 : 1, each);
    }
    expect(filled(&escaped) == text, "text with each % doubled comes out as it was");
}

template <class Value>
void compareWithPrintf(const std::string& format, Value value) {
    std::array<char, 1024> wanted{};
    std::snprintf(wanted.data(), wanted.size(), format.c_str(), value);
    expect(filled(&format, value) == wanted.data(), "a number is printed as printf prints it");
}

void formatNumber(std::string_view input) {
    struct {
        std::uint8_t flags, width, precision, letter;
        long integer;
        double real;
    } recipe{};
    input.copy(reinterpret_cast<char*>(&recipe), sizeof recipe);

    std::string format = "%";
    for (int bit = 0; bit < 5; ++bit) {
        format.append(recipe.flags >> bit & 1, "-+ #0"[bit]);
    }
    format += recipe.width != 0 ? std::to_string(recipe.width) : "";
    format += recipe.precision != 0 ? "." + std::to_string(recipe.precision - 1) : "";
    const char letter = "diouxX"[recipe.letter % 6];
    for (const char* length : {"hh", "h", ""}) {
        compareWithPrintf(format + length + letter, static_cast<int>(recipe.integer));
    }
    compareWithPrintf(format + "ll" + letter, recipe.integer);
    if (!std::isnan(recipe.real)) {  // Apple leaves out its sign.
        compareWithPrintf(format + "aAeEfFgG"[recipe.letter % 8], recipe.real);
    }
}

}  // namespace

void fuzz(std::string_view input) {
    const AutoreleasePool pool;
    if (isUtf8(input)) {
        formatZeros(std::string(input));
        formatPlainText(std::string(input));
    }
    formatNumber(input);
}
