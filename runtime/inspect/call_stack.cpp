#include "inspect/call_stack.hpp"

#include <backtrace.h>
#include <link.h>
#include <unwind.h>

#include <algorithm>
#include <utility>

#include "modules/image.hpp"

namespace miniobjc::runtime {
namespace {

bool isUsersFile(std::string_view path) {
    constexpr std::string_view elsewhere[] = {"/usr/include/",
                                              "/include/c++/",
                                              "/lib/gcc/",
                                              "/lib/clang/",
                                              "include/miniobjc/",
                                              "/miniobjc-0/",
                                              "include/Foundation/",
                                              "/sysdeps/",
                                              "/csu/",
                                              "/nptl/",
                                              "/stdlib/",
                                              "/elf/"};
    return std::none_of(std::begin(elsewhere), std::end(elsewhere), [&](std::string_view part) {
        return path.find(part) != std::string_view::npos;
    });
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
    for (const Image& image : loadedImages()) {
        if (!image.path.empty() &&
            (image.hasRuntime || image.path.find("libminiobjc-clang") != std::string::npos)) {
            runtime_.push_back(image.range);
        }
    }
    debugInfo_ = nullptr;
    lines_.clear();
}

bool SourceMap::isRuntime(const void* address) {
    if (imageChanges_ == 0) {
        noticeNewImages();
    }
    return std::any_of(runtime_.begin(), runtime_.end(),
                       [&](AddressRange range) { return range.contains(address); });
}

std::optional<SourceLine> SourceMap::lookUp(std::uintptr_t address) {
    if (debugInfo_ == nullptr) {
        debugInfo_ = backtrace_create_state("/proc/self/exe", 0, ignoreError, nullptr);
    }
    // It reports each function that is inlined at the address, innermost first.
    std::optional<SourceLine> found;
    backtrace_pcinfo(
        debugInfo_, address,
        [](void* result, std::uintptr_t, const char* path, int line, const char*) {
            if (path == nullptr || line <= 0 || !isUsersFile(path)) {
                return 0;
            }
            *static_cast<std::optional<SourceLine>*>(result) = SourceLine{path, line};
            return 1;
        },
        ignoreError, &found);
    return found;
}

const SourceLine* SourceMap::usersLine(const CallStack& stack) {
    noticeNewImages();
    for (const Frame& frame : stack) {
        if (frame.returnAddress == 0 || isRuntime(frame.function)) {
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
