// A tagged string keeps its length in the lowest four bits of the payload, and its characters above
// them, as Apple's does: up to 7 of 8 bits each, the first one lowest; or else 8 or 9 of 6 bits, or
// 10 or 11 of 5 bits, the last one lowest, which choose from the commonest characters.
#pragma once

#include <array>

#include "core/lifetime/tagged_pointer.hpp"
#include "values/units.hpp"

namespace miniobjc::runtime::tagged {

inline constexpr std::string_view commonest =
    "eilotrm.apdnsIc ufkMShjTRxgC4013bDNvwyUL2O856P-B79AFKEWV_zGJ/HYX";
inline constexpr auto codes = [] {
    std::array<std::uint8_t, 128> table{};
    for (std::size_t letter = 0; letter < table.size(); ++letter) {
        table[letter] = static_cast<std::uint8_t>(commonest.find(static_cast<char>(letter)));
    }
    return table;
}();
constexpr std::size_t longestOfBytes = 7;
constexpr std::size_t longestTagged = 11;
constexpr int lengthBits = 4;

inline int bitsForEach(std::size_t length) {
    return length <= longestOfBytes ? 8 : length <= 9 ? 6 : 5;
}

/// Nil if they do not fit.
inline id pack(Units units) {
    const std::size_t length = units.size();
    if (length > longestTagged || !areTagsEnabled) {
        return nil;
    }
    const int bits = bitsForEach(length);
    std::uintptr_t payload = 0;
    for (std::size_t at = 0; at < length; ++at) {
        const char16_t unit = units[at];
        if (unit > 0x7f || (bits < 8 && codes[unit] >> bits != 0)) {
            return nil;
        }
        payload =
            bits == 8 ? payload | std::uintptr_t{unit} << 8 * at : payload << bits | codes[unit];
    }
    payload = payload << lengthBits | length;
    return static_cast<id>(scramble(payload << basicPayloadShift | OBJC_TAG_NSString << 1));
}

inline std::string_view unpack(id string, char (&text)[16]) {
    const std::size_t length = (unscramble(string) >> basicPayloadShift) % (1 << lengthBits);
    std::uintptr_t payload = unscramble(string) >> (basicPayloadShift + lengthBits);
    if (const int bits = bitsForEach(length); bits == 8) {
        std::memcpy(text, &payload, sizeof payload);
    } else {
        for (std::size_t at = length; at-- > 0; payload >>= bits) {
            text[at] = commonest[payload & ((1 << bits) - 1)];
        }
    }
    return {text, length};
}

}  // namespace miniobjc::runtime::tagged
