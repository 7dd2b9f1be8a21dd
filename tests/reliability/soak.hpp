// These tests are short and always the same, unless `tools/test --soak` gives them a seed.
#pragma once

#include <cstdlib>
#include <string>

namespace test {

/// 0 outside a soak.
inline unsigned soakSeed() {
    const char* seed = std::getenv("MINIOBJC_SOAK_SEED");
    return seed != nullptr ? static_cast<unsigned>(std::stoul(seed)) : 0;
}

inline int rounds(int whenQuick) {
    return soakSeed() != 0 ? 10 * whenQuick : whenQuick;
}

}  // namespace test
