#include "inspect/source_map.hpp"

#include <link.h>

#include <algorithm>
#include <utility>

namespace miniobjc::runtime {
namespace {

/// Its real name if it still has one, so that a file of debug information is found beside it.
std::string executablePath() {
    std::error_code error;
    const std::string path = std::filesystem::canonical("/proc/self/exe", error);
    return error ? "/proc/self/exe" : path;
}

}  // namespace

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
    std::vector<MappedFile> former = std::exchange(files_, {});
    for (const Image& image : loadedImages()) {
        const std::string& path = image.path;
        Owner owner = Owner::User;
        if (path.substr(path.rfind('/') + 1).starts_with("libminiobjc")) {
            owner = Owner::Runtime;
        } else if (path.starts_with("/lib") || path.starts_with("/usr/lib")) {
            owner = Owner::System;
        }
        std::error_code ignored;
        const auto written = std::filesystem::last_write_time(path, ignored);
        const auto same = std::ranges::find_if(former, [&](const MappedFile& file) {
            return file.image.path == path && file.image.bias == image.bias;
        });
        // A plugin may have been rebuilt and loaded again.
        const bool isKept = same != former.end() && same->written == written;
        files_.push_back({image, owner, written, isKept ? std::move(same->reader) : nullptr});
    }
}

SourceMap::MappedFile* SourceMap::fileAt(const void* address) {
    const auto file = std::ranges::find_if(
        files_, [&](const MappedFile& each) { return each.image.range.contains(address); });
    return file != files_.end() ? &*file : nullptr;
}

bool SourceMap::isRuntime(const void* address) {
    const MappedFile* file = fileAt(address);
    return file != nullptr && file->owner == Owner::Runtime;
}

bool SourceMap::isUsers(const void* address) {
    const MappedFile* file = fileAt(address);
    return file != nullptr && file->owner == Owner::User;
}

SourceMap::Reader* SourceMap::readerOf(MappedFile* file) {
    if (file == nullptr || libdw() == nullptr) {
        return nullptr;
    }
    if (file->reader == nullptr) {
        const Image& image = file->image;
        file->reader = std::make_unique<Reader>(image.path.empty() ? executablePath() : image.path,
                                                image.bias);
    }
    return file->reader.get();
}

std::string_view SourceMap::symbolAt(const void* address) {
    // Not dladdr: it waits for the loader's lock, whose holder may be waiting for ours.
    Reader* reader = readerOf(fileAt(address));
    return reader != nullptr ? reader->info.symbolAt(reinterpret_cast<std::uintptr_t>(address))
                             : "";
}

Variables* SourceMap::variablesAt(const void* address) {
    Reader* reader = isUsers(address) ? readerOf(fileAt(address)) : nullptr;
    return reader != nullptr ? &reader->variables : nullptr;
}

std::vector<Variables*> SourceMap::allVariables() {
    std::vector<Variables*> all;
    for (MappedFile& file : files_) {
        if (Reader* reader = file.owner == Owner::User ? readerOf(&file) : nullptr) {
            all.push_back(&reader->variables);
        }
    }
    return all;
}

void UserStack::update(SourceMap& sources) {
    calls.update();
    const bool isSameCode = std::exchange(generation, sources.generation()) == sources.generation();
    const std::size_t kept = isSameCode ? calls.unchanged() : 0;
    while (!frames.empty() && frames.back().index >= kept) {
        frames.pop_back();
    }
    for (std::size_t index = kept; index < calls.frames().size(); ++index) {
        const Frame& frame = calls.frames()[index];
        Variables* variables = sources.variablesAt(frame.function);
        if (variables == nullptr) {
            continue;
        }
        const Place& place = variables->placeAt(frame.returnAddress - 1,
                                                reinterpret_cast<std::uintptr_t>(frame.function));
        if (place.isUsers) {
            frames.push_back({index, &place, place.line ? &*place.line : line()});
        }
    }
}

}  // namespace miniobjc::runtime
