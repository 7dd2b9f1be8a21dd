// A look at a source or a header before the compiler has it. Nothing is preprocessed, so what is
// under a false #if is seen too.
#pragma once

#include "process.hpp"

namespace miniobjc::command {

struct Include {
    std::string name;
    bool isQuoted;
};

struct SourceText {
    std::vector<Include> includes;
    /// The text in words that clang knows on Linux, line for line. Empty if it needs no change.
    std::string translation;
    bool definesMain = false;
    bool startsApplication = false;
    bool importsXCTest = false;
    bool isRewritten = false;  ///< It is what `clang -rewrite-objc` wrote.
};

/// Refuses a file that is not UTF-8.
SourceText readSource(const Path& file);

/// What the names in a translation mean.
Words translationFlags();

}  // namespace miniobjc::command
