// Keeping loaded code safe from what happens to its file.
#pragma once

#include <string>

#include "modules/image.hpp"

namespace miniobjc::runtime {

/// A copy of a library in the temporary folder, since dlopen of the same path gives the old code.
/// It is there for debuggers to read until this is destroyed, or the process exits.
class PrivateCopy {
public:
    explicit PrivateCopy(const std::string& original);
    PrivateCopy(const PrivateCopy&) = delete;
    ~PrivateCopy();

    const std::string& path() const noexcept { return path_; }
    /// Why there is no true copy, or "".
    const std::string& problem() const noexcept { return problem_; }

private:
    std::string path_;
    std::string problem_;
};

/// `cp` writes into the very file that is mapped, and the kernel then throws away the library's
/// pages, even its variables. This puts pages in their place that have no tie to the file.
/// Threads: none may be writing to the library's variables.
void detachFromFile(const Image& image) noexcept;

}  // namespace miniobjc::runtime
