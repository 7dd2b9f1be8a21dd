// Where in the user's program a trace event comes from.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/base/address_range.hpp"
#include "inspect/debug_info.hpp"
#include "modules/image.hpp"

namespace miniobjc::runtime {

struct Frame {
    std::uintptr_t returnAddress;
    std::uintptr_t stackAddress;
    const void* function;
};

/// Innermost first.
using CallStack = std::vector<Frame>;

CallStack captureCallStack();

class SourceMap {
public:
    /// Brings the rest up to date with dlopen and dlclose.
    void noticeNewImages();

    /// Whether the address is in one of our libraries.
    bool isRuntime(const void* address) const;
    /// The mangled name of the function, or nothing.
    std::string_view symbolAt(const void* address);

    /// The innermost line that is the user's own, and not one of our headers or the system's. Null
    /// in a program without debug information.
    const SourceLine* usersLine(const CallStack& stack);

private:
    struct MappedFile {
        Image image;
        std::unique_ptr<DebugInfo> debugInfo;  // Null until it is needed.
    };

    /// Null if no file is mapped there, or if there is no libdw.
    DebugInfo* debugInfoAt(std::uintptr_t address);
    std::optional<SourceLine> lookUp(std::uintptr_t address);

    unsigned long long imageChanges_ = 0;
    std::vector<AddressRange> runtime_;
    std::vector<AddressRange> system_;
    std::vector<MappedFile> files_;
    std::unordered_map<std::uintptr_t, std::optional<SourceLine>> lines_;
};

}  // namespace miniobjc::runtime
