#include "inspect/call_stack.hpp"

#include <link.h>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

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

/// Its real name if it still has one, so that a file of debug information is found beside it.
std::string executablePath() {
    std::error_code error;
    const std::string path = std::filesystem::canonical("/proc/self/exe", error);
    return error ? "/proc/self/exe" : path;
}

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
    files_.clear();
    for (const Image& image : loadedImages()) {
        files_.push_back({image, nullptr});
        if (image.path.substr(image.path.rfind('/') + 1).starts_with("libminiobjc")) {
            runtime_.push_back(image.range);
        } else if (image.path.starts_with("/lib") || image.path.starts_with("/usr/lib")) {
            system_.push_back(image.range);
        }
    }
    lines_.clear();
}

bool SourceMap::isRuntime(const void* address) const {
    return isIn(runtime_, address);
}

DebugInfo* SourceMap::debugInfoAt(std::uintptr_t address) {
    const auto file = std::ranges::find_if(files_, [&](const MappedFile& each) {
        return each.image.range.contains(reinterpret_cast<const void*>(address));
    });
    if (file == files_.end() || libdw() == nullptr) {
        return nullptr;
    }
    if (file->debugInfo == nullptr) {
        const Image& image = file->image;
        file->debugInfo = std::make_unique<DebugInfo>(
            *libdw(), image.path.empty() ? executablePath() : image.path, image.bias);
    }
    return file->debugInfo.get();
}

std::string_view SourceMap::symbolAt(const void* address) {
    // Not dladdr: it waits for the loader's lock, whose holder may be waiting for ours.
    const auto number = reinterpret_cast<std::uintptr_t>(address);
    DebugInfo* info = debugInfoAt(number);
    return info != nullptr ? info->symbolAt(number) : "";
}

std::optional<SourceLine> SourceMap::lookUp(std::uintptr_t address) {
    if (DebugInfo* info = debugInfoAt(address)) {
        for (const SourceLine& line : info->linesAt(address)) {
            if (!isLibraryHeader(line.path)) {
                return line;
            }
        }
    }
    return std::nullopt;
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
