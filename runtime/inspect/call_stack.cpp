#include "inspect/call_stack.hpp"

#include <backtrace.h>
#include <link.h>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <utility>

#include "modules/image.hpp"

namespace miniobjc::runtime {
namespace {

/// Inline functions from these headers are compiled into the user's program.
bool isLibraryHeader(std::string_view path) {
    constexpr std::array folders{"/usr/include/",       "/include/c++/",
                                 "/lib/gcc/",           "/lib/clang/",
                                 "include/miniobjc/",   "/miniobjc-0/",
                                 "include/Foundation/", "runtime/compiled/start_image.cpp"};
    return std::ranges::any_of(
        folders, [&](std::string_view folder) { return path.find(folder) != path.npos; });
}

bool isIn(const std::vector<AddressRange>& ranges, const void* address) {
    return std::ranges::any_of(ranges, [&](AddressRange range) { return range.contains(address); });
}

void ignoreError(void* /*data*/, const char* /*message*/, int /*number*/) {}

}  // namespace

CallStack captureCallStack() {
    CallStack stack;
    _Unwind_Backtrace(
        [](_Unwind_Context* context, void* frames) {
            constexpr std::size_t maxFrames = 2000;
            auto& list = *static_cast<CallStack*>(frames);
            list.push_back({_Unwind_GetIP(context), _Unwind_GetCFA(context),
                            reinterpret_cast<const void*>(_Unwind_GetRegionStart(context))});
            return list.size() < maxFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
        },
        &stack);
    return stack;
}

void SourceMap::noticeNewImages() {
    unsigned long long changes = 0;
    dl_iterate_phdr(
        [](dl_phdr_info* info, std::size_t, void* count) {
            *static_cast<unsigned long long*>(count) = info->dlpi_adds + info->dlpi_subs;
            return 1;
        },
        &changes);
    if (std::exchange(imageChanges_, changes) == changes) {
        return;
    }
    runtime_.clear();
    system_.clear();
    for (const Image& image : loadedImages()) {
        if (image.path.substr(image.path.rfind('/') + 1).starts_with("libminiobjc")) {
            runtime_.push_back(image.range);
        } else if (image.path.starts_with("/lib") || image.path.starts_with("/usr/lib")) {
            system_.push_back(image.range);
        }
    }
    debugInfo_ = backtrace_create_state("/proc/self/exe", 0, ignoreError, nullptr);
    lines_.clear();
}

bool SourceMap::isRuntime(const void* address) const {
    return isIn(runtime_, address);
}

std::string_view SourceMap::symbolAt(const void* address) {
    // Not dladdr: it waits for the loader's lock, whose holder may be waiting for ours.
    std::string_view found;
    backtrace_syminfo(
        debugInfo_, reinterpret_cast<std::uintptr_t>(address),
        [](void* result, std::uintptr_t, const char* name, std::uintptr_t, std::uintptr_t) {
            *static_cast<std::string_view*>(result) = name != nullptr ? name : "";
        },
        ignoreError, &found);
    return found;
}

std::optional<SourceLine> SourceMap::lookUp(std::uintptr_t address) {
    // It reports each function that is inlined at the address, innermost first.
    std::optional<SourceLine> found;
    backtrace_pcinfo(
        debugInfo_, address,
        [](void* result, std::uintptr_t, const char* path, int line, const char*) {
            if (path == nullptr || line <= 0 || isLibraryHeader(path)) {
                return 0;
            }
            *static_cast<std::optional<SourceLine>*>(result) = SourceLine{path, line};
            return 1;
        },
        ignoreError, &found);
    return found;
}

const SourceLine* SourceMap::usersLine(const CallStack& stack) {
    for (const Frame& frame : stack) {
        if (frame.returnAddress == 0 || isRuntime(frame.function) ||
            isIn(system_, frame.function)) {
            continue;
        }
        const auto [known, isNew] = lines_.try_emplace(frame.returnAddress);
        std::optional<SourceLine>& line = known->second;
        if (isNew) {
            line = lookUp(frame.returnAddress - 1);
        }
        if (line) {
            return &*line;
        }
    }
    return nullptr;
}

}  // namespace miniobjc::runtime
