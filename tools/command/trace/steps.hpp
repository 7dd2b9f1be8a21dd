// A trace as plain data, for the parts of the command that reason about it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/base/trace.hpp"

namespace miniobjc::command {

using runtime::Trace;

struct Line {
    std::size_t file = 0;
    std::size_t number = 0;  // 0 if there is none.

    bool operator==(const Line&) const = default;
};

/// As the recorder says it: `Unknown` is for the ledger to settle.
enum class Hold : std::uint8_t { Unknown, Strong, Weak, Unsafe };

struct Field {
    std::string name;
    std::string value = {};
    std::string to = {};
    Hold hold = Hold::Unknown;
};

struct Call {
    std::size_t thread;
    std::size_t level;
    std::string function;
    std::optional<bool> usesArc = {};
};

/// A change to a frame, an object, a pool or the globals.
struct Change {
    std::string thing;
    std::optional<Call> call = {};
    Line line = {};
    std::optional<std::string> text = {};
    std::optional<std::size_t> count = {};
    std::vector<Field> set = {};
    std::vector<std::string> unset = {};
    bool isGone = false;
};

/// An event, something printed, or a record of how the program ended.
struct Step {
    std::size_t record = 0;
    std::string type;
    std::optional<Trace> kind;
    std::size_t thread = 1;
    std::size_t depth = 0;
    Line line;
    bool isInternal = false;
    bool hasRawIsa = false;
    std::string object, other, cls, selector, via, key, variable, policy, pool;
    std::string text;  // What is printed, thrown or associated.
    int signal = 0;
    bool isTooDeep = false;      // The stack overflowed, or recording stopped for its depth.
    std::vector<Change> memory;  // What the recorder found to have changed since the step before.

    // What the ledger adds.
    std::string self;             // The receiver of the innermost method.
    Line blame;                   // The innermost line that is a statement, and not a @property.
    std::string owner;            // Of the reference that a count changes for.
    std::vector<Change> picture;  // Like `memory`, but complete, and with every hold settled.

    bool is(Trace wanted) const { return kind == wanted; }
    bool isBirth() const {
        return is(Trace::Allocated) || is(Trace::BlockCopied) || is(Trace::VariableMoved);
    }
};

struct Recording {
    std::vector<Step> steps;
    std::map<std::size_t, std::vector<std::string>> sources;
    std::set<std::string> builtinClasses;
    bool hasMemory = false;
    bool isUnfinished = false;  // It is of an application whose time ran out.

    // From the end of the program. An older trace has neither.
    bool hasWords = false;
    std::map<std::string, std::vector<std::string>> words;  // What each thing has the address of.
    std::vector<std::string> unread;

    std::string_view textOf(Line line) const;
    /// Whether the line has the name as a whole word, perhaps after an underscore.
    bool mentions(Line line, std::string_view name) const;
};

}  // namespace miniobjc::command
