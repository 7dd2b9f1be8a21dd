// Where in the user's program a trace event comes from.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "modules/module_use.hpp"

struct backtrace_state;

namespace miniobjc::runtime {

struct Frame {
    std::uintptr_t returnAddress;
    std::uintptr_t stackAddress;
    const void* function;
};

/// Innermost first.
using CallStack = std::vector<Frame>;

CallStack captureCallStack();

struct SourceLine {
    std::string path;
    int line;
};

class SourceMap {
public:
    /// Brings the rest up to date with dlopen and dlclose.
    void noticeNewImages();

    /// Whether the address is in one of our two libraries.
    bool isRuntime(const void* address) const;
    /// The mangled name of the function, or nothing.
    std::string_view symbolAt(const void* address);

    /// The innermost line that is the user's own, and not one of our headers or the system's. Null
    /// in a program without debug information.
    const SourceLine* usersLine(const CallStack& stack);

private:
    std::optional<SourceLine> lookUp(std::uintptr_t address);

    unsigned long long imageChanges_ = 0;
    std::vector<AddressRange> runtime_;
    std::vector<AddressRange> system_;
    backtrace_state* debugInfo_ = nullptr;
    std::unordered_map<std::uintptr_t, std::optional<SourceLine>> lines_;
};

}  // namespace miniobjc::runtime
