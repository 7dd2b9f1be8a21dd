#include "toolchain.hpp"

#include <cstdlib>

#include "configuration.hpp"
#include "failure.hpp"

namespace miniobjc::command {
namespace {

constexpr const char* howToGetClang =
    "Install clang 14 or later (Debian, Ubuntu: sudo apt install clang; Fedora: sudo dnf install "
    "clang; Arch: sudo pacman -S clang), or set MINIOBJC_CLANG to the path of one";

RuntimeFiles runtimeIn(const Path& headers, const Path& libraries, const Path& uikit) {
    if (!MINIOBJC_HAS_OBJC) {
        return {headers, {}, {libraries / "libminiobjc.so"}};
    }
    return {headers,
            libraries / "libminiobjc-start.a",
            {libraries / "libminiobjc-clang.so", libraries / "libminiobjc.so"},
            uikit / "libminiobjc-uikit.so"};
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
        return runtimeIn(MINIOBJC_SOURCE_HEADERS, runtime, runtime / "frameworks" / "UIKit");
    }
    const Path libraries = relocated(MINIOBJC_INSTALLED_LIBRARIES);
    return runtimeIn(relocated(MINIOBJC_INSTALLED_HEADERS), libraries, libraries);
}

Path findFirst(const Words& names) {
    for (const std::string& name : names) {
        if (Path found = findProgram(name); !found.empty()) {
            return found;
        }
    }
    return {};
}

/// A conda environment has C and C++ libraries of its own, which are not those under the runtime.
bool isFromConda(const Path& program) {
    return !program.empty() && exists(canonical(program).parent_path() / ".." / "conda-meta");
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

Paths allClangs() {
    Paths clangs;
    if (const char* chosen = std::getenv("MINIOBJC_CLANG"); chosen != nullptr && *chosen != '\0') {
        clangs.push_back(findProgram(chosen));
        if (clangs.front().empty()) {
            fail("MINIOBJC_CLANG is '{}', but there is no such program", chosen);
        }
    }
    Words names{MINIOBJC_SANITIZING_CLANG, "clang"};
    constexpr int oldest = 14;
    for (int version = 40; version >= oldest; --version) {  // Two come out each year.
        names.push_back(fmt::format("clang-{}", version));
    }
    for (const std::string& name : names) {
        clangs.push_back(findProgram(name));
    }
    std::erase(clangs, Path());
    return clangs;
}

Compilers findCompilers(bool needsClang) {
    if (needsClang && !MINIOBJC_HAS_OBJC) {
        fail(
            "Objective-C needs the library miniobjc-clang, which was left out because there was no "
            "clang when miniobjc was built. Install clang 14 or later, and build miniobjc again");
    }
    Compilers compilers;
    // It knows the C++ library and the sanitizers that the runtime needs, where another may not.
    const Path builder = findProgram(MINIOBJC_BUILDING_COMPILER);
    if (const Paths clangs = allClangs(); !clangs.empty()) {
        const Words system =
            isFromConda(clangs[0]) && !isFromConda(builder) ? Words{"--sysroot=/"} : Words{};
        compilers.c = {clangs[0], "--driver-mode=gcc"};
        compilers.cxx = {clangs[0], "--driver-mode=g++"};
        append(compilers.c, system);
        append(compilers.cxx, system);
        compilers.isClang = true;
    } else if (needsClang) {
        fail("Objective-C needs clang, and none was found. {}", howToGetClang);
    } else {
        compilers.c = {findFirst({"cc", "gcc"})};
        compilers.cxx = {findFirst({"c++", "g++"})};
        if (compilers.c[0].empty() || compilers.cxx[0].empty()) {
            fail("no C and C++ compiler was found. {}", howToGetClang);
        }
    }
    compilers.linker = compilers.cxx;
    if (!builder.empty()) {  // With the ld beside it, whichever comes first in PATH.
        compilers.linker = {builder, "-B" + canonical(builder).parent_path().string()};
    }
    return compilers;
}

}  // namespace miniobjc::command
