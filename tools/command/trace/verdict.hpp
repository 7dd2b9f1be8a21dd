// What went wrong in a traced program, if anything, and why.
#pragma once

#include "trace/ledger.hpp"

namespace miniobjc::command {

struct Remark {
    std::string text;
    std::optional<std::size_t> step = {};
    bool isPath = false;  // "Keeper#1.onFeed -> block#1.self -> Keeper#1"
};

struct Finding {
    enum Severity : std::uint8_t { Bug, Warning, Fine, Note };

    Severity severity;
    std::string title;
    std::vector<Remark> remarks = {};
    std::vector<std::string> things = {};  // To be marked in the picture.
    std::optional<std::size_t> step = {};  // At which the picture shows it best.
};

struct Verdict {
    std::vector<Finding> findings;  // The worst first.

    /// The steps from here to the ending only repeat a recursion, which comes to be so deep.
    struct Fold {
        std::size_t step;
        std::size_t depth;
    };
    std::optional<Fold> fold;
};

Verdict judge(const Recording& recording, const Ledger& ledger);

/// For a program that came to its end: what was never freed, and what holds it.
std::vector<Finding> findLeaks(const Recording& recording, const Ledger& ledger);

}  // namespace miniobjc::command
