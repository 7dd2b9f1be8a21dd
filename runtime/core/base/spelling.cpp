#include "core/base/spelling.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

namespace miniobjc::runtime {
namespace {

bool isSameLetter(unsigned char first, unsigned char second) {
    return std::tolower(first) == std::tolower(second);
}

/// Levenshtein's distance, ignoring case.
std::size_t editDistance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t at = 1; at <= to.size(); ++at) {
            const std::size_t replaced = diagonal + (isSameLetter(letter, to[at - 1]) ? 0 : 1);
            diagonal = std::exchange(row[at], std::min({replaced, row[at] + 1, row[at - 1] + 1}));
        }
    }
    return row.back();
}

}  // namespace

void NearestWord::consider(std::string_view candidate) {
    constexpr std::size_t longestCompared = 200;
    const std::size_t distance =
        editDistance(wanted_.substr(0, longestCompared), candidate.substr(0, longestCompared));
    if (distance < distance_) {
        distance_ = distance;
        word_ = candidate;
    }
}

}  // namespace miniobjc::runtime
