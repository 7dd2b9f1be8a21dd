// A format is filled in three passes. With positions, as in "%2$@ %1$d", the arguments are used in
// any order, but a va_list can be read only from first to last, and only by one who knows the
// types. So: parse every conversion, read the arguments, and then write. snprintf does the numbers.
#include "frameworks/Foundation/format.hpp"

#include <charconv>
#include <climits>
#include <cmath>
#include <cstdio>
#include <memory>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include <miniobjc/values.hpp>

#include "frameworks/internals.hpp"

namespace miniobjc::frameworks {
namespace {

using runtime::toUtf16;
using runtime::toUtf8;

constexpr int largestNumber = 1'000'000;  // Of a width, a precision or a position.

using Argument = std::variant<std::monostate, int, long, double, long double, void*>;

/// A width or a precision: written out, or to be taken from an argument.
struct Amount {
    int value;
    std::optional<std::size_t> argument{};
};

struct Conversion {
    std::string_view textBefore;
    std::string_view flags;
    Amount width{0};
    Amount precision{-1};
    std::string_view length;
    char letter = '\0';
    std::optional<std::size_t> argument;
};

bool isAmong(char letter, std::string_view letters) {
    return letters.find(letter) != std::string_view::npos;
}

/// A zero of the type that the conversion takes, or nothing if it takes no argument.
Argument typeFor(const Conversion& conversion) {
    const char letter = conversion.letter;
    if (isAmong(letter, "diouxXDOU")) {
        return conversion.length.empty() || conversion.length[0] == 'h' ? Argument(0)
                                                                        : Argument(0L);
    }
    if (isAmong(letter, "aAeEfFgG")) {
        return conversion.length == "L" ? Argument(0.0L) : Argument(0.0);
    }
    if (isAmong(letter, "@psS")) {
        return static_cast<void*>(nullptr);
    }
    return isAmong(letter, "cC") ? Argument(0) : Argument();
}

template <class Value>
std::string printed(const std::string& format, int width, int precision, Value value) {
    const locale_t former = uselocale(runtime::neutralLocale());
    char* bytes = nullptr;
    const int size = asprintf(&bytes, format.c_str(), width, precision, value);
    uselocale(former);
    if (size < 0) {
        throw BadFormat(formatted("the argument of %%%c cannot be printed", format.back()));
    }
    const std::unique_ptr<char, void (*)(void*)> owner(bytes, std::free);
    return {bytes, static_cast<std::size_t>(size)};
}

class Format {
public:
    explicit Format(std::string_view text) : whole_(text), rest_(text) {
        while (!rest_.empty()) {
            conversions_.push_back(parseConversion());
        }
    }

    void readArguments(std::va_list list) {
        for (Argument& argument : arguments_) {
            std::visit(
                [&]<class T>(T& value) {
                    if constexpr (std::is_same_v<T, std::monostate>) {
                        fail("skips an argument, whose type is then unknown");
                    } else {
                        value = va_arg(list, T);
                    }
                },
                argument);
        }
    }

    /// Built as UTF-16, so that "%C%C" can be the two halves of one character.
    std::string write() const {
        std::u16string text;
        for (const Conversion& conversion : conversions_) {
            text += toUtf16(conversion.textBefore);
            text += convert(conversion);
        }
        return toUtf8(text);
    }

private:
    [[noreturn]] void fail(const std::string& reason) const {
        throw BadFormat("the format \"" + std::string(whole_) + "\" " + reason);
    }

    std::string_view take(std::size_t count) {
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    std::string_view takeAll(std::string_view letters) {
        return take(rest_.find_first_not_of(letters));
    }
    bool takeIf(char letter) { return rest_.starts_with(letter) && !take(1).empty(); }

    void checkSize(long number) const {
        if (std::abs(number) > largestNumber) {
            fail(formatted("has a width, precision or position above %d", largestNumber));
        }
    }

    int parseNumber() {
        const std::string_view digits = takeAll("0123456789");
        int number = digits.empty() ? 0 : INT_MAX;  // It stays so if the digits overflow.
        std::from_chars(digits.data(), digits.data() + digits.size(), number);
        checkSize(number);
        return number;
    }

    /// The index that "2$" stands for.
    std::optional<std::size_t> parsePosition() {
        const std::string_view start = rest_;
        if (const int position = parseNumber(); position > 0 && takeIf('$')) {
            return position - 1;
        }
        rest_ = start;
        return {};
    }

    std::size_t claim(std::optional<std::size_t> position, const Argument& type) {
        const std::size_t index = position ? *position : nextArgument_++;
        arguments_.resize(std::max(arguments_.size(), index + 1));
        if (arguments_[index] != Argument() && arguments_[index] != type) {
            fail(formatted("gives argument %zu two types", index + 1));
        }
        arguments_[index] = type;
        return index;
    }

    Amount parseAmount() {
        return takeIf('*') ? Amount{0, claim(parsePosition(), 0)} : Amount{parseNumber()};
    }

    /// Text, and then %[position$][flags][width][.precision][length]letter, unless the format ends.
    Conversion parseConversion() {
        Conversion conversion;
        conversion.textBefore = take(rest_.find('%'));
        take(1);
        const std::optional<std::size_t> position = parsePosition();
        conversion.flags = takeAll("-+ #0'");
        conversion.width = parseAmount();
        if (takeIf('.')) {
            conversion.precision = parseAmount();
        }
        conversion.length = takeAll("hlqLztj");
        conversion.letter = rest_.empty() ? '\0' : rest_[0];
        if (conversion.letter == 'n') {
            fail("has %n, which writes to memory");
        }
        if (const Argument type = typeFor(conversion); type != Argument()) {
            conversion.argument = claim(position, type);
            take(1);
        } else {
            takeIf('%');  // Any other letter is left to be text.
        }
        return conversion;
    }

    int valueOf(const Amount& amount) const {
        const int value =
            amount.argument ? std::get<int>(arguments_[*amount.argument]) : amount.value;
        checkSize(value);
        return value;
    }

    std::u16string convert(const Conversion& conversion) const {
        if (!conversion.argument) {
            return conversion.letter == '%' ? u"%" : u"";
        }
        const Argument& argument = arguments_[*conversion.argument];
        const int width = valueOf(conversion.width);
        const int precision = valueOf(conversion.precision);
        const auto print = [&](const std::string& ending, auto value) {
            return toUtf16(printed("%" + std::string(conversion.flags) + "*.*" + ending, width,
                                   precision, value));
        };
        const auto pad = [&](std::u16string text) {
            const std::size_t room =
                std::max<std::size_t>(std::abs(width), text.size()) - text.size();
            return text.insert(width < 0 || isAmong('-', conversion.flags) ? text.size() : 0, room,
                               u' ');
        };
        const bool isWide = conversion.length == "l";

        switch (const char letter = conversion.letter) {
            case '@':
                return toUtf16(description(static_cast<Object*>(std::get<void*>(argument))));
            case 'p':  // The C library would print "(nil)" for 0x0.
                return pad(toUtf16(formatted(
                    "0x%lx", reinterpret_cast<unsigned long>(std::get<void*>(argument)))));
            case 's':
                return std::get<void*>(argument) == nullptr
                           ? print("s", "(null)")
                           : print(isWide ? "ls" : "s", std::get<void*>(argument));
            case 'S':
                return pad(
                    unitsAt(static_cast<const char16_t*>(std::get<void*>(argument)), precision));
            case 'c':
                return isWide ? print("lc", std::get<int>(argument))
                              : pad({static_cast<unsigned char>(std::get<int>(argument))});
            case 'C':
                return pad({static_cast<char16_t>(std::get<int>(argument))});
            default:
                return convertNumber(letter, conversion.length, argument, print);
        }
    }

    static std::u16string unitsAt(const char16_t* units, int precision) {
        std::u16string text;
        units = units != nullptr ? units : u"(null)";
        while (std::cmp_not_equal(text.size(), precision) && *units != 0) {
            text += *units++;
        }
        return text;
    }

    template <class Print>
    static std::u16string convertNumber(char letter, std::string_view length,
                                        const Argument& argument, Print print) {
        if (isAmong(letter, "DOU")) {
            letter += 'a' - 'A';
        }
        if (const int* value = std::get_if<int>(&argument)) {
            return print(
                std::string(length.starts_with("hh") ? "hh" : length.substr(0, 1)) + letter,
                *value);
        }
        if (const long* value = std::get_if<long>(&argument)) {
            return print(std::string{'l', letter}, *value);
        }
        const auto unsignedIfNan = [](auto real) {
            return std::isnan(real) ? std::fabs(real) : real;
        };
        if (const double* value = std::get_if<double>(&argument)) {
            return print(std::string{letter}, unsignedIfNan(*value));
        }
        return print(std::string{'L', letter}, unsignedIfNan(std::get<long double>(argument)));
    }

    std::string_view whole_;
    std::string_view rest_;
    std::vector<Conversion> conversions_;
    std::vector<Argument> arguments_;
    std::size_t nextArgument_ = 0;
};

}  // namespace

std::string fillFormat(std::string_view format, std::va_list arguments) {
    Format parsed(format);
    std::va_list copy;
    va_copy(copy, arguments);
    const VaEnd end{copy};
    parsed.readArguments(copy);
    return parsed.write();
}

std::string formatted(const char* format, ...) {
    std::va_list arguments;
    va_start(arguments, format);
    const VaEnd end{arguments};
    return fillFormat(format, arguments);
}

}  // namespace miniobjc::frameworks
