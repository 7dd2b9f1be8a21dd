// This runtime's isa word on each CPU that it runs on, since a word or a trace may come from the
// other one. The fields are those of <miniobjc/detail/isa_fields.h>.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "core/lifetime/isa.hpp"

namespace miniobjc::command {

/// A run of bits. A layout that lacks the field gives it no width.
struct BitRun {
    int first = 0;
    int width = 0;

    std::uint64_t in(std::uint64_t word) const {
        return (word >> first) & ((std::uint64_t{1} << width) - 1);
    }
};

struct OwnIsa {
    std::string_view arch;  ///< As the first line of a trace has it.
    int classBits;
    std::uint64_t magicValue;

    /// From bit 0 up.
    constexpr auto fields() const {
#define DESCRIBE_FIELD(name, width) detail::IsaField{#name, width},
        return std::array{MINIOBJC_ISA_FIELDS(DESCRIBE_FIELD, classBits)};
#undef DESCRIBE_FIELD
    }

    constexpr BitRun field(std::string_view name) const {
        const auto all = fields();
        int first = 0;
        std::size_t index = 0;
        for (; all.at(index).name != name; ++index) {
            first += all[index].width;
        }
        return {first, all[index].width};
    }
};

constexpr OwnIsa x86Isa{"x86_64", 44, 0x3b};
constexpr OwnIsa aarch64Isa{"aarch64", 45, 0x1d};
constexpr std::array ownIsas{x86Isa, aarch64Isa};

static_assert(std::ranges::any_of(ownIsas, [](const OwnIsa& isa) {
    return isa.classBits == MINIOBJC_ISA_CLASS_BITS && isa.magicValue == isa_t::magicValue;
}));

}  // namespace miniobjc::command
