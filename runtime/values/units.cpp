#include "values/units.hpp"

#include <boost/locale/utf.hpp>

#include <algorithm>

namespace miniobjc::runtime {
namespace {

namespace utf = boost::locale::utf;

constexpr char32_t replacementCharacter = 0xfffd;
constexpr char32_t lastCodePoint = 0x10ffff;

template <class Unit, class Visit>
[[gnu::flatten]] void forEachCodePoint(std::basic_string_view<Unit> text, Visit visit) {
    for (auto at = text.begin(); at != text.end();) {
        const auto start = at;
        const char32_t point = utf::utf_traits<Unit>::decode(at, text.end());
        at = point <= lastCodePoint ? at : start + 1;
        visit(point);  // Above the last code point if the text is malformed.
    }
}

/// `room` is at least the size of the result.
template <class To, class From>
std::basic_string<To> transcoded(std::basic_string_view<From> text, std::size_t room) {
    std::basic_string<To> result(room, 0);
    To* end = result.data();
    forEachCodePoint(text, [&](char32_t point) {
        end =
            utf::utf_traits<To>::encode(point <= lastCodePoint ? point : replacementCharacter, end);
    });
    result.resize(end - result.data());
    return result;
}

/// The string's own replace, given units of the other size, would make a temporary string.
template <class From>
void replaceUnits(std::u16string& text, NSRange range, std::basic_string_view<From> added) {
    if constexpr (!std::is_same_v<From, char16_t>) {
        text.replace(range.location, range.length, added.size(), 0);
        std::copy(added.begin(), added.end(), text.begin() + range.location);
    } else if (range.location == text.size()) {
        text.append(added);
    } else {
        text.replace(range.location, range.length, added);
    }
}

template <class Unit>
bool isWellFormed(std::basic_string_view<Unit> text) {
    bool isValid = true;
    forEachCodePoint(text, [&](char32_t point) { isValid = isValid && point <= lastCodePoint; });
    return isValid;
}

}  // namespace

bool isUtf8(std::string_view text) {
    return isAscii(text) || isWellFormed(text);
}

bool isUtf16(std::u16string_view units) {
    return isWellFormed(units);
}

std::u16string toUtf16(std::string_view text) {
    return transcoded<char16_t>(text, text.size());  // No unit comes from less than a byte.
}

std::string toUtf8(std::u16string_view units) {
    std::size_t room = 0;
    for (const char16_t unit : units) {
        room += utf::utf_traits<char>::width(unit);  // Half of a pair counts as U+FFFD does.
    }
    return transcoded<char>(units, room);
}

bool Units::needsWidth() const noexcept {
    return isWide() && std::ranges::any_of(wide(), [](char16_t unit) { return unit > 0x7f; });
}

void Units::appendTo(std::u16string& text) const {
    visit([&](auto units) { replaceUnits(text, {text.size(), 0}, units); });
}

bool Units::equalsSlowly(Units other) const noexcept {
    return visit([&](auto one) {
        return other.visit(
            [&](auto two) { return std::equal(one.begin(), one.end(), two.begin()); });
    });
}

void StringBuffer::replace(NSRange range, Units added) {
    if (!wide_ && added.needsWidth()) {
        wide_ = std::make_unique<std::u16string>(bytes_.view().begin(), bytes_.view().end());
        bytes_.clear();
    }
    if (wide_) {
        added.visit([&](auto units) { replaceUnits(*wide_, range, units); });
    } else {
        bytes_.replace(range, added.isWide() ? toUtf8(added.wide()) : added.ascii());
    }
}

void StringBuffer::freeze() {
    if (wide_) {
        bytes_.append(toUtf8(*wide_));
    }
}

}  // namespace miniobjc::runtime
