// Whose code an address is in, and what the user's debug information says about it.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "inspect/call_stack.hpp"
#include "inspect/variables.hpp"
#include "modules/image.hpp"

namespace miniobjc::runtime {

/// What it hands out lasts for as long as the library that it is about stays loaded.
class SourceMap {
public:
    /// Brings the rest up to date with dlopen and dlclose.
    void noticeNewImages();
    /// Changes whenever that has found a change.
    unsigned long long generation() const noexcept { return imageChanges_; }

    /// Whether the address is in one of our libraries.
    bool isRuntime(const void* address);
    /// Whether it is in a file that is neither ours nor the system's.
    bool isUsers(const void* address);
    /// The mangled name of the function, or nothing.
    std::string_view symbolAt(const void* address);

    /// Null unless the address is in a file of the user's, and there is a libdw.
    Variables* variablesAt(const void* address);
    /// Of each file of the user's.
    std::vector<Variables*> allVariables();

private:
    enum class Owner : std::uint8_t { User, Runtime, System };

    struct Reader {
        Reader(const std::string& path, std::uintptr_t bias) : info(path, bias) {}
        DebugInfo info;
        Variables variables{info};
    };

    struct MappedFile {
        Image image;
        Owner owner;
        std::filesystem::file_time_type written;
        std::unique_ptr<Reader> reader;  // Null until it is needed.
    };

    MappedFile* fileAt(const void* address);
    static Reader* readerOf(MappedFile* file);

    unsigned long long imageChanges_ = 0;
    std::vector<MappedFile> files_;
};

struct UserFrame {
    std::size_t index;  // In the whole stack.
    const Place* place;
    const SourceLine* line;  // Its own, or else that of the nearest caller that has one.
};

/// A call stack, and the part of it that the user wrote.
struct UserStack {
    CallStack calls;
    std::vector<UserFrame> frames;  // Outermost first.
    unsigned long long generation = 0;

    void update(SourceMap& sources);
    /// Null in a program without debug information.
    const SourceLine* line() const noexcept {
        return frames.empty() ? nullptr : frames.back().line;
    }
};

}  // namespace miniobjc::runtime
