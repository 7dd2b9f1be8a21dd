#include "values/unicode.hpp"

#include <algorithm>
#include <memory>

#include "core/base/errors.hpp"
#include "core/base/per_thread.hpp"
#include "values/icu.hpp"

namespace miniobjc::runtime {
namespace {

const UNormalizer2* decomposer() {
    static const UNormalizer2* const instance = callIcu(ICU(unorm2_getNFDInstance));
    return instance;
}

std::u16string decomposed(std::u16string_view text) {
    return writtenByIcu(text.size(), [&](char16_t* buffer, std::int32_t room, UErrorCode* status) {
        return ICU(unorm2_normalize)(decomposer(), text.data(), icuLength(text.size()), buffer,
                                     room, status);
    });
}

std::u16string caseless(std::u16string_view text) {
    return writtenByIcu(text.size(), [&](char16_t* buffer, std::int32_t room, UErrorCode* status) {
        return ICU(u_strFoldCase)(buffer, room, text.data(), icuLength(text.size()),
                                  U_FOLD_CASE_DEFAULT, status);
    });
}

IcuHandle<UBreakIterator> boundariesOf(std::u16string_view text, UBreakIteratorType type) {
    return {callIcu(ICU(ubrk_open), type, "", text.data(), icuLength(text.size())),
            ICU(ubrk_close)};
}

/// Opening ICU's iterator takes far longer than a question to it, so each thread keeps one.
UBreakIterator* graphemeBoundariesOf(std::u16string_view text) {
    struct Graphemes {
        IcuHandle<UBreakIterator> boundaries = boundariesOf(u"", UBRK_CHARACTER);
    };
    UBreakIterator* boundaries = perThread<Graphemes>().boundaries.get();
    callIcu(ICU(ubrk_setText), boundaries, text.data(), icuLength(text.size()));
    return boundaries;
}

NSRange between(std::int32_t start, std::int32_t end) {
    return {static_cast<NSUInteger>(start), static_cast<NSUInteger>(end - start)};
}

enum class Casing { Cased, Uncased, Ignorable };

/// As Core Foundation has it. Unicode would also ignore "." and ":".
Casing casingOf(UChar32 point) {
    if (point == '\'' || point == U'’' || point == '^' || point == '`') {
        return Casing::Ignorable;
    }
    if (point <= 0xffff && isPlain(static_cast<char16_t>(point))) {
        const UChar32 lower = point | ('a' ^ 'A');
        return lower >= 'a' && lower <= 'z' ? Casing::Cased : Casing::Uncased;
    }
    const std::uint32_t category = U_MASK(ICU(u_charType)(point));
    if ((category & U_GC_LC_MASK) != 0) {
        return Casing::Cased;
    }
    constexpr std::uint32_t ignorable =
        U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK | U_GC_LM_MASK | U_GC_SK_MASK;
    return (category & ignorable) != 0 ? Casing::Ignorable : Casing::Uncased;
}

/// `word` begins with `first`, which takes `length` units.
std::u16string titleOfWord(std::u16string_view word, UChar32 first, std::size_t length) {
    std::u16string lowered = changeCase(word, Case::Lower);  // Whole, for a sigma at its end.
    if (first < 0x80) {
        lowered[0] = static_cast<char16_t>(withAsciiCase(first, Case::Upper));
        return lowered;
    }
    const std::u16string_view head = word.substr(0, length);
    std::u16string title = changeCase(head, Case::Upper);
    if (title.size() > length) {  // From ß to Ss.
        title = title[0] + changeCase(title.substr(1), Case::Lower);
    } else if (length == 1) {  // From ǆ to ǅ, not Ǆ.
        title = static_cast<char16_t>(ICU(u_totitle)(first));
    }
    return title.append(lowered, changeCase(head, Case::Lower).size());
}

}  // namespace

std::u16string changeCase(std::u16string_view text, Case wanted) {
    if (std::ranges::all_of(text, isPlain)) {
        std::u16string changed(text);
        for (char16_t& unit : changed) {
            unit = unit < 0x80 ? static_cast<char16_t>(withAsciiCase(unit, wanted)) : unit;
        }
        return changed;
    }
    const auto change = wanted == Case::Upper ? ICU(u_strToUpper) : ICU(u_strToLower);
    return writtenByIcu(text.size(), [&](char16_t* buffer, std::int32_t room, UErrorCode* status) {
        return change(buffer, room, text.data(), icuLength(text.size()), "", status);
    });
}

std::u16string withCapitalWords(std::u16string_view text) {
    std::u16string result;
    while (!text.empty()) {
        std::size_t length = 0;
        UChar32 first = 0;
        U16_NEXT(text, length, text.size(), first);
        const bool isWord = casingOf(first) == Casing::Cased;
        std::size_t end = length;
        for (std::size_t next = end; isWord && next < text.size(); end = next) {
            UChar32 point = 0;
            U16_NEXT(text, next, text.size(), point);
            if (casingOf(point) == Casing::Uncased) {
                break;
            }
        }
        result += isWord ? titleOfWord(text.substr(0, end), first, length) : text.substr(0, end);
        text.remove_prefix(end);
    }
    return result;
}

bool startsSequence(std::u16string_view text, std::size_t index, Folding folding) {
    if (index == 0 || index == text.size() || isPlain(text[index])) {
        return true;
    }
    if (U16_IS_TRAIL(text[index]) && U16_IS_LEAD(text[index - 1])) {
        return false;
    }
    UChar32 point = 0;
    U16_NEXT(text, index, text.size(), point);
    return !folding.composition || ICU(unorm2_hasBoundaryBefore)(decomposer(), point) != 0;
}

void appendFolded(std::u16string& folded, std::u16string_view sequence, Folding folding) {
    const char16_t first = sequence[0];
    if (sequence.size() == 1 && isPlain(first)) {
        folded += foldPlain(first, folding);
        return;
    }
    if (sequence.size() == 1 && !folding.letterCase &&
        ICU(unorm2_isInert)(decomposer(), first) != 0) {
        folded += first;
        return;
    }
    std::u16string text = folding.letterCase ? caseless(sequence) : std::u16string(sequence);
    if (folding.composition) {
        text = decomposed(text);
    }
    if (folding.diacritics) {
        text.erase(std::remove_if(
                       text.begin() + 1, text.end(),
                       [](char16_t unit) { return ICU(u_charType)(unit) == U_NON_SPACING_MARK; }),
                   text.end());
    }
    folded += text;
}

NSRange graphemeAt(std::u16string_view text, std::size_t index) {
    UBreakIterator* boundaries = graphemeBoundariesOf(text);
    const std::int32_t end = ICU(ubrk_following)(boundaries, static_cast<std::int32_t>(index));
    return between(ICU(ubrk_previous)(boundaries), end);
}

std::vector<NSRange> graphemesIn(std::u16string_view text) {
    return reportingErrors([&] {
        std::vector<NSRange> graphemes;
        if (std::ranges::all_of(text, isPlain)) {
            for (NSUInteger at = 0; at < text.size(); at = NSMaxRange(graphemes.back())) {
                graphemes.push_back({at, text.substr(at, 2) == u"\r\n" ? 2U : 1U});
            }
            return graphemes;
        }
        UBreakIterator* boundaries = graphemeBoundariesOf(text);
        for (std::int32_t start = 0, end = 0; (end = ICU(ubrk_next)(boundaries)) != UBRK_DONE;
             start = end) {
            graphemes.push_back(between(start, end));
        }
        return graphemes;
    });
}

std::vector<NSRange> wordsIn(std::u16string_view text) {
    return reportingErrors([&] {
        const auto boundaries = boundariesOf(text, UBRK_WORD);
        std::vector<NSRange> words;
        for (std::int32_t start = 0, end = 0; (end = ICU(ubrk_next)(boundaries.get())) != UBRK_DONE;
             start = end) {
            if (ICU(ubrk_getRuleStatus)(boundaries.get()) >= UBRK_WORD_NONE_LIMIT) {
                words.push_back(between(start, end));
            }
        }
        return words;
    });
}

std::vector<NSRange> codePointsOf(std::u16string_view pattern) {
    return reportingErrors([&] {
        UErrorCode status = U_ZERO_ERROR;
        const std::unique_ptr<USet, void (*)(USet*)> set(
            ICU(uset_openPattern)(pattern.data(), icuLength(pattern.size()), &status),
            ICU(uset_close));
        checkIcu(status);
        std::vector<NSRange> ranges;
        for (std::int32_t item = 0; item < ICU(uset_getItemCount)(set.get()); ++item) {
            UChar32 first = 0;
            UChar32 last = 0;
            ICU(uset_getItem)(set.get(), item, &first, &last, nullptr, 0, &status);
            ranges.push_back(between(first, last + 1));
        }
        return ranges;
    });
}

}  // namespace miniobjc::runtime
