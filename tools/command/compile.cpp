#include "compile.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "configuration.hpp"
#include "failure.hpp"
#include "toolchain.hpp"

namespace miniobjc::command {
namespace {

struct FileKind {
    const char* extension;
    const char* language;  ///< As the compiler's -x calls it. Null for a header.
    bool isObjC = false;
    bool isCxx = false;
};

constexpr FileKind fileKinds[] = {
    {.extension = ".m", .language = "objective-c", .isObjC = true},
    {.extension = ".mm", .language = "objective-c++", .isObjC = true, .isCxx = true},
    {.extension = ".c", .language = "c"},
    {.extension = ".cpp", .language = "c++", .isCxx = true},
    {.extension = ".cc", .language = "c++", .isCxx = true},
    {.extension = ".cxx", .language = "c++", .isCxx = true},
    // In capitals, these two mean C++ to every compiler.
    {.extension = ".M", .language = "objective-c++", .isObjC = true, .isCxx = true},
    {.extension = ".C", .language = "c++", .isCxx = true},
    {.extension = ".h", .language = nullptr},
    {.extension = ".hh", .language = nullptr},
    {.extension = ".hpp", .language = nullptr},
};

struct Source {
    Path file;
    FileKind kind;
};

const FileKind* kindOf(const Path& file) {
    for (const FileKind& kind : fileKinds) {
        if (file.extension() == kind.extension) {
            return &kind;
        }
    }
    return nullptr;
}

/// Checks every file before any is compiled. Leaves out headers, and a file named a second time.
std::vector<Source> sourcesAmong(const Words& files) {
    std::vector<Source> sources;
    for (const std::string& file : files) {
        if (access(file.c_str(), R_OK) != 0) {
            fail("cannot read '{}': {}", file, std::strerror(errno));
        }
        if (is_directory(Path(file))) {
            fail("'{}' is a folder. Name the source files in it", file);
        }
        const FileKind* kind = kindOf(file);
        if (kind == nullptr) {
            fail("cannot compile '{}': a source's name ends in .m, .mm, .c or .cpp", file);
        }
        const auto isSame = [&](const Source& other) { return equivalent(other.file, file); };
        if (kind->language != nullptr && std::none_of(sources.begin(), sources.end(), isSame)) {
            sources.push_back({file, *kind});
        }
    }
    if (sources.empty()) {
        fail("there are only headers here. Name at least one .m, .mm, .c or .cpp file");
    }
    return sources;
}

/// To a compiler, -name is an option, @name a file of options, and =name is under the sysroot.
std::string asOperand(const std::string& path) {
    return path.empty() || path.find_first_of("-@=") == 0 ? "./" + path : path;
}

Words inputWords(const Source& source) {
    // Compilers hand a source's base name to their own back end, where even that of ./@name is
    // taken for a file of options. The name of an included file is not handed on.
    if (source.file.filename().string().starts_with('@')) {
        return {"-x", source.kind.language, "-include", asOperand(source.file), "/dev/null"};
    }
    return {"-x", source.kind.language, asOperand(source.file)};
}

Words userFlags(const BuildOptions& options) {
    Words flags;
    for (const std::string& folder : options.includeFolders) {
        flags.push_back("-I" + asOperand(folder));
    }
    for (const std::string& definition : options.definitions) {
        if (definition.empty()) {
            fail("-D needs the name of a macro");
        }
        flags.push_back("-D" + definition);
    }
    if (!options.optimization.empty()) {
        flags.push_back("-O" + options.optimization);
    }
    if (!options.debugLevel.empty()) {
        flags.push_back("-g" + options.debugLevel);
    }
    return flags;
}

Words compilerFor(const FileKind& kind, const Compilers& compilers, bool manualCounting) {
    Words command = kind.isCxx ? compilers.cxx : compilers.c;
    append(command, {kind.isCxx ? "-std=gnu++20" : "-std=gnu17", "-pthread"});
    append(command, {MINIOBJC_SANITIZER_FLAGS});
    if (kind.isObjC) {
        append(command, {MINIOBJC_OBJC_FLAGS});
        command.emplace_back(manualCounting ? "-fobjc-weak" : "-fobjc-arc");
        return command;
    }
    append(command, {"-fPIC", "-fexceptions"});  // An exception may cross a C function.
    if (compilers.hasBlocks) {
        command.emplace_back("-fblocks");
    }
    return command;
}

Words runtimeLinkFlags(const RuntimeFiles& runtime) {
    Words flags{MINIOBJC_SANITIZER_FLAGS};
    if (runtime.startLibrary.empty()) {
        flags.emplace_back("-rdynamic");
    } else {
        append(flags, {MINIOBJC_LINK_FLAGS, runtime.startLibrary});
    }
    // Our search path serves only the libraries that the program itself lists, so it lists both.
    flags.emplace_back("-Wl,--no-as-needed");
    for (const Path& library : runtime.sharedLibraries) {
        // Not -Wl, which would split the path at its commas.
        append(flags, {library, "-Xlinker", "-rpath", "-Xlinker", library.parent_path()});
    }
    append(flags, {"-pthread", "-ldl"});
    return flags;
}

}  // namespace

bool isSourceName(const Path& file) {
    return kindOf(file) != nullptr;
}

bool isCompilable(const Path& file) {
    return isSourceName(file) || is_directory(file);
}

Program compileProgram(const BuildOptions& options, const Workspace& workspace) {
    const std::vector<Source> sources = sourcesAmong(options.files);
    const RuntimeFiles runtime = findRuntime();
    const Compilers compilers = findCompilers(std::any_of(
        sources.begin(), sources.end(), [](const Source& source) { return source.kind.isObjC; }));

    Words link = compilers.linker;
    int number = 0;  // Two sources may have one name.
    for (const Source& source : sources) {
        const Path object =
            workspace.folder() / fmt::format("{}-{:.40}.o", ++number, source.file.stem().string());
        Words command = compilerFor(source.kind, compilers, options.manualCounting);
        append(command, userFlags(options));
        append(command, {"-isystem", runtime.headers, "-c", "-o", object});
        append(command, inputWords(source));
        if (!workspace.runTool(command)) {
            fail("'{}' did not compile", source.file.string());
        }
        link.push_back(object);
    }

    Path executable = workspace.folder() / "program";
    append(link, runtimeLinkFlags(runtime));
    append(link, {"-o", executable});
    if (!workspace.runTool(link)) {
        fail(
            "the program did not link. Is each of its source files named, and one main among "
            "them?");
    }
    return {executable, sources.front().file.stem()};
}

}  // namespace miniobjc::command
