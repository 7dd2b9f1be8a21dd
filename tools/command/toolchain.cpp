#include "toolchain.hpp"

#include <cstdlib>

#include "configuration.hpp"
#include "failure.hpp"

namespace miniobjc::command {
namespace {

constexpr const char* howToGetClang =
    "Install clang 14 or later (Debian, Ubuntu: sudo apt install clang; Fedora: sudo dnf install "
    "clang; Arch: sudo pacman -S clang), or set MINIOBJC_CLANG to the path of one";

RuntimeFiles runtimeIn(const Path& headers, const Path& libraries) {
    if (!MINIOBJC_HAS_OBJC) {
        return {headers, {}, {libraries / "libminiobjc.so"}};
    }
    return {headers,
            libraries / "libminiobjc-start.a",
            {libraries / "libminiobjc-clang.so", libraries / "libminiobjc.so"}};
}

Path commandFolder() {
    return std::filesystem::canonical("/proc/self/exe").parent_path();
}

bool isInBuildTree() {
    const Path here = commandFolder();
    return here.filename() == "command" && exists(here / "configuration.hpp");
}

/// Where an installed folder is now, if the whole installation has moved.
Path relocated(const Path& folder) {
    const Path fromCommand = folder.lexically_relative(MINIOBJC_INSTALLED_COMMAND);
    return (commandFolder() / fromCommand).lexically_normal();
}

RuntimeFiles expectedRuntime() {
    if (isInBuildTree()) {
        const Path runtime = commandFolder().parent_path().parent_path() / "runtime";
        return runtimeIn(MINIOBJC_SOURCE_HEADERS, runtime);
    }
    const Path libraries = relocated(MINIOBJC_INSTALLED_LIBRARIES);
    return runtimeIn(relocated(MINIOBJC_INSTALLED_HEADERS), libraries);
}

Path findFirst(const Words& names) {
    for (const std::string& name : names) {
        if (Path found = findProgram(name); !found.empty()) {
            return found;
        }
    }
    return {};
}

Path findClang() {
    if (const char* chosen = std::getenv("MINIOBJC_CLANG"); chosen != nullptr && *chosen != '\0') {
        Path found = findProgram(chosen);
        if (found.empty()) {
            fail("MINIOBJC_CLANG is '{}', but there is no such program", chosen);
        }
        return found;
    }
    return findFirst({MINIOBJC_SANITIZING_CLANG, "clang", "clang-19", "clang-18", "clang-17",
                      "clang-16", "clang-15", "clang-14"});
}

}  // namespace

RuntimeFiles findRuntime() {
    RuntimeFiles files = expectedRuntime();
    std::vector<Path> parts{files.headers, files.startLibrary};
    parts.insert(parts.end(), files.sharedLibraries.begin(), files.sharedLibraries.end());
    for (const Path& part : parts) {
        if (!part.empty() && !exists(part)) {
            fail(
                "'{}' is missing. This command works only from where it was built or installed: "
                "make a symbolic link to it, not a copy",
                part.string());
        }
    }
    // The loader splits a search path at each colon, and has no way to quote one.
    if (const std::string path = files.sharedLibraries.back(); path.find(':') != path.npos) {
        fail("programs cannot load '{}', because its path has a colon", path);
    }
    return files;
}

Path findLessons() {
    return isInBuildTree() ? MINIOBJC_SOURCE_LESSONS : relocated(MINIOBJC_INSTALLED_LESSONS);
}

Compilers findCompilers(bool needsClang) {
    if (needsClang && !MINIOBJC_HAS_OBJC) {
        fail(
            "Objective-C needs the library miniobjc-clang, which was left out because there was no "
            "clang when miniobjc was built. Install clang 14 or later, and build miniobjc again");
    }
    Compilers compilers;
    if (const Path clang = findClang(); !clang.empty()) {
        compilers.c = {clang, "--driver-mode=gcc"};
        compilers.cxx = {clang, "--driver-mode=g++"};
        compilers.hasBlocks = MINIOBJC_HAS_OBJC;
    } else if (needsClang) {
        fail("Objective-C needs clang, and none was found. {}", howToGetClang);
    } else {
        compilers.c = {findFirst({"cc", "gcc"})};
        compilers.cxx = {findFirst({"c++", "g++"})};
        if (compilers.c[0].empty() || compilers.cxx[0].empty()) {
            fail("no C and C++ compiler was found. {}", howToGetClang);
        }
    }
    // A process can have only one sanitizer runtime, and that must be the library's.
    const Path gcc = findProgram(MINIOBJC_SANITIZING_GCC);
    compilers.linker = gcc.empty() ? compilers.cxx : Words{gcc};
    return compilers;
}

}  // namespace miniobjc::command
