// The System V ABI for x86-64, section 3.2.3. A value of up to 16 bytes is cut into words, and each
// word goes into the kind of register that suits all that is in it.
#include <algorithm>

#include "calls/calling_convention.hpp"

namespace miniobjc::runtime {
namespace {

constexpr std::size_t generalCount = 6;
constexpr std::size_t vectorCount = 8;

/// In a word that holds two kinds, the later one here wins, but see `merged`.
enum class WordClass { Empty, Vector, X87, X87Upper, Integer, Memory };
using Words = boost::container::static_vector<WordClass, 2>;

WordClass merged(WordClass one, WordClass other) {
    const auto [low, high] = std::minmax(one, other);
    const bool sharesLongDouble =
        low == WordClass::Vector && (high == WordClass::X87 || high == WordClass::X87Upper);
    return sharesLongDouble ? WordClass::Memory : high;
}

/// Empty for a value that goes in memory.
Words wordsOf(const ValueType& type) {
    if (type.size() > 16) {
        return {};
    }
    Words words((type.size() + 7) / 8, WordClass::Empty);
    for (const auto [code, offset, size] : scalarsOf(type)) {
        const WordClass kind = code == 'D'                  ? WordClass::X87
                               : code == 'f' || code == 'd' ? WordClass::Vector
                                                            : WordClass::Integer;
        words[offset / 8] = merged(words[offset / 8], kind);
        if (size == 16) {
            words.back() = merged(words.back(), code == 'D' ? WordClass::X87Upper : kind);
        }
    }
    const bool isHalfOfLongDouble =
        (words.front() == WordClass::X87) != (words.back() == WordClass::X87Upper);
    return isHalfOfLongDouble || std::ranges::count(words, WordClass::Memory) != 0 ? Words()
                                                                                   : words;
}

struct Registers {
    std::size_t general = 0;
    std::size_t vectors = 0;

    /// A value has registers for all of its words, or for none.
    bool take(const Words& words, Passing& passing) {
        const auto integers =
            static_cast<std::size_t>(std::ranges::count(words, WordClass::Integer));
        if (words.empty() || words.front() == WordClass::X87 || general + integers > generalCount ||
            vectors + words.size() - integers > vectorCount) {
            return false;
        }
        for (std::size_t offset = 0; const WordClass word : words) {
            passing.pieces.push_back({offset, std::min<std::size_t>(8, passing.size - offset),
                                      word == WordClass::Integer ? generalRegister(general++)
                                                                 : vectorRegister(vectors++)});
            offset += 8;
        }
        return true;
    }
};

void planResult(const ValueType& type, CallPlan& plan) {
    plan.result = {.pieces = {}, .code = type.code(), .size = type.size()};
    if (type.code() == 'v') {
        return;
    }
    const Words words = wordsOf(type);
    if (type.encoding() == "jD" || (!words.empty() && words.front() == WordClass::X87)) {
        plan.x87Count = type.size() / 16;
        plan.result.pieces = {{0, type.size(), vectorRegister(0)}};
    } else if (!Registers().take(words, plan.result)) {
        plan.result.isByAddress = true;
        plan.result.pieces = {{0, 8, generalRegister(0)}};
    }
}

}  // namespace

std::optional<CallPlan> planCall(const ValueType& result, std::span<const ValueType> arguments) {
    CallPlan plan;
    planResult(result, plan);
    Registers used{.general = plan.result.isByAddress ? 1U : 0U};
    for (const ValueType& type : arguments) {
        Passing passing{.pieces = {}, .code = type.code(), .size = type.size()};
        if (!used.take(wordsOf(type), passing)) {
            if (type.code() == 't' || type.code() == 'T') {
                return std::nullopt;  // clang changed where it puts such an __int128.
            }
            passing.pieces = {{0, type.size(), takeStack(plan, type.size(), type.alignment())}};
        }
        plan.arguments.push_back(passing);
    }
    return plan;
}

}  // namespace miniobjc::runtime
