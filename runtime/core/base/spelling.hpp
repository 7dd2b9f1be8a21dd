// "Did you mean ...?"
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <miniobjc/detail/visibility.hpp>

namespace miniobjc::runtime {

/// Keeps, of the words that it is shown, the first that is fewest edits away from the wanted one.
class NearestWord {
public:
    explicit NearestWord(std::string_view wanted) : wanted_(wanted) {}

    MINIOBJC_EXPORT void consider(std::string_view candidate);

    /// Empty if it has seen none.
    std::string_view word() const noexcept { return word_; }
    /// Whether the difference is small enough to be a slip of the fingers.
    bool isClose() const noexcept { return distance_ <= 1 + wanted_.size() / 4; }

private:
    std::string_view wanted_;
    std::string_view word_;
    std::size_t distance_ = SIZE_MAX;
};

}  // namespace miniobjc::runtime
