// Takes apart an isa word from any of the runtimes that a student is likely to meet. Apple's ARM
// layouts are written out here; the other two are this runtime's own.
#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdint>

#include "failure.hpp"
#include "subcommands.hpp"
#include "trace/own_isa.hpp"

namespace miniobjc::command {
namespace {

// These two are in the same place in every layout.
constexpr BitRun nonpointer = x86Isa.field("nonpointer");
constexpr BitRun hasAssoc = x86Isa.field("has_assoc");
constexpr int classAlignmentBits = 3;

struct Layout {
    std::string_view arch;
    std::string_view onlyVersion;  ///< Empty if objc4-750 and the current one both have it.
    BitRun hasCxxDtor;
    BitRun shiftcls;
    BitRun magic;
    std::uint64_t magicValue;
    BitRun weaklyReferenced;
    BitRun deallocating;
    BitRun hasSidetableRc;
    BitRun extraRc;

    bool hasMagic(std::uint64_t word) const {
        return magic.width > 0 && magic.in(word & ~detail::isaUnsettled) == magicValue;
    }
};

constexpr Layout ownLayout(std::string_view arch, std::string_view onlyVersion, const OwnIsa& isa) {
    return {arch,
            onlyVersion,
            isa.field("has_cxx_dtor"),
            isa.field("shiftcls"),
            isa.field("magic"),
            isa.magicValue,
            isa.field("weakly_referenced"),
            isa.field("deallocating"),
            isa.field("has_sidetable_rc"),
            isa.field("extra_rc")};
}

constexpr Layout layouts[] = {
    ownLayout("x86-64", "", x86Isa),
    {"arm64", "", {2, 1}, {3, 33}, {36, 6}, 0x1a, {42, 1}, {43, 1}, {44, 1}, {45, 19}},
    {"arm64e", "current", {}, {3, 52}, {}, 0, {2, 1}, {}, {55, 1}, {56, 8}},
    ownLayout("aarch64-linux", "750", aarch64Isa),
};

/// Debuggers break a long number with spaces or a backtick.
std::uint64_t parseWord(const Words& parts) {
    std::string digits;
    for (const std::string& part : parts) {
        digits += part;
    }
    std::erase_if(digits, [](unsigned char each) { return std::isspace(each) || each == '`'; });
    const bool hasPrefix = digits.starts_with("0x") || digits.starts_with("0X");
    const char* last = digits.data() + digits.size();
    std::uint64_t word = 0;
    const auto [end, error] = std::from_chars(digits.data() + (hasPrefix ? 2 : 0), last, word, 16);
    if (error != std::errc{} || end != last) {
        fail("'{}' is not one hexadecimal word of up to 64 bits, such as 0x001d800100001129",
             digits);
    }
    return word;
}

void describeRawIsa(std::uint64_t word) {
    constexpr int widestAddress = 55;  // With arm64e's signature.
    if (word == 0 || word % (1U << classAlignmentBits) != 0 || word >> widestAddress != 0) {
        fail(
            "{:#018x} is no isa: bit 0 says that it is not packed, and no class has that address. "
            "Print the object's first word as one number, not as bytes: x/gx OBJECT",
            word);
    }
    fmt::print("{:#018x} is a raw isa: nonpointer is 0, so it is just the class's address.\n",
               word);
    fmt::print("If the object has a count and flags, they are in a side table.\n");
}

const Layout& chooseLayout(std::uint64_t word, const std::string& arch) {
    for (const Layout& layout : layouts) {
        if (arch.empty() ? layout.hasMagic(word) : layout.arch == arch) {
            return layout;
        }
    }
    fail(
        "{:#018x} has no known magic. If it is from Apple silicon or a recent iPhone, where an isa "
        "has none, add --arch arm64e. Otherwise it is not the isa of a live object",
        word);
}

/// Empty if it could be either.
std::string_view chooseVersion(std::uint64_t word, const Layout& layout, std::string_view asked) {
    if (asked.empty()) {
        return layout.deallocating.in(word) != 0 ? "750" : layout.onlyVersion;
    }
    if (!layout.onlyVersion.empty() && asked != layout.onlyVersion) {
        fail("the {} layout goes only with --objc4 {}", layout.arch, layout.onlyVersion);
    }
    return asked;
}

void printFields(std::uint64_t word, const Layout& layout, std::string_view version) {
    struct Row {
        BitRun field;
        std::string_view name;
        std::string meaning;  ///< Of a flag, when it is set.
    };
    const bool isSigned = layout.magic.width == 0;
    const std::uint64_t address = layout.shiftcls.in(word) << classAlignmentBits;
    std::vector<Row> rows{
        {nonpointer, "nonpointer", "packed, not a plain pointer"},
        {hasAssoc, "has_assoc", "has had an associated object"},
        {layout.hasCxxDtor, "has_cxx_dtor", "has ivars to destroy"},
        {layout.shiftcls, isSigned ? "shiftcls_and_sig" : "shiftcls",
         fmt::format("the class is at {:#x}{}", address, isSigned ? ", with any signature" : "")},
        {layout.magic, "magic",
         layout.hasMagic(word)
             ? ""
             : fmt::format("should be {:#x}: freed, or not this layout", layout.magicValue)},
        {layout.weaklyReferenced, "weakly_referenced", "has been in a weak variable"},
        version == "current" ? Row{layout.deallocating, "unused", ""}
                             : Row{layout.deallocating, "deallocating", "has had its last release"},
        {layout.hasSidetableRc, "has_sidetable_rc", "the count has overflowed into a side table"},
        {layout.extraRc, "extra_rc", ""},
    };
    std::erase_if(rows, [](const Row& row) { return row.field.width == 0; });
    std::ranges::sort(rows, {}, [](const Row& row) { return row.field.first; });

    for (const auto& [field, name, meaning] : rows) {
        const std::uint64_t value = field.in(word);
        const bool isFlag = field.width == 1;
        const std::string bits =
            isFlag ? std::to_string(field.first)
                   : fmt::format("{}-{}", field.first, field.first + field.width - 1);
        const std::string number =
            isFlag || name == "extra_rc" ? std::to_string(value) : fmt::format("{:#x}", value);
        const bool isExplained = !meaning.empty() && (!isFlag || value != 0);
        fmt::print("{:>7}  {:19}{}{}\n", bits, name, number, isExplained ? "  " + meaning : "");
    }
}

/// objc4-750 keeps the count minus 1, and a flag for the end. Now it is the count, and 0 the end.
std::string retainCount(std::uint64_t word, const Layout& layout, bool is750) {
    const std::uint64_t count = layout.extraRc.in(word) + (is750 ? 1 : 0);
    const bool hasSideCount = layout.hasSidetableRc.in(word) != 0;
    if (is750 ? layout.deallocating.in(word) != 0 : count == 0 && !hasSideCount) {
        return "none, the object is deallocating";
    }
    return fmt::format("{}{}", count, hasSideCount ? ", plus what the side table holds" : "");
}

}  // namespace

Words isaArchitectures() {
    Words names;
    for (const Layout& layout : layouts) {
        names.emplace_back(layout.arch);
    }
    return names;
}

void decodeIsa(const IsaOptions& options) {
    const std::uint64_t word = parseWord(options.word);
    if (nonpointer.in(word) == 0) {
        describeRawIsa(word);
        return;
    }
    const Layout& layout = chooseLayout(word, options.arch);
    const std::string_view version = chooseVersion(word, layout, options.version);

    fmt::print("{:#018x} on {}{}\n", word, layout.arch,
               options.arch.empty() ? " (a guess from the magic; --arch overrides it)" : "");
    printFields(word, layout, version);
    if (version != "current") {
        fmt::print("Retain count in objc4-750 and miniobjc: {}\n", retainCount(word, layout, true));
    }
    if (version != "750") {
        fmt::print("Retain count in current objc4: {}\n", retainCount(word, layout, false));
    }
}

}  // namespace miniobjc::command
