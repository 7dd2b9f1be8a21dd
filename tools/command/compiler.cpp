#include "compiler.hpp"

#include <unistd.h>

#include <algorithm>

#include "configuration.hpp"
#include "failure.hpp"
#include "missing_api.hpp"
#include "text.hpp"

namespace miniobjc::command {
namespace {

constexpr const char* oldDispatch = "-DOBJC_OLD_DISPATCH_PROTOTYPES=1";

Words inputWords(const Source& source) {
    // Compilers hand a source's base name to their own back end, where even that of ./@name is
    // taken for a file of options. The name of an included file is not handed on.
    if (source.file.filename().string().starts_with('@')) {
        return {"-x", source.kind->language, "-include", asOperand(source.file), "/dev/null"};
    }
    return {"-x", source.kind->language, asOperand(source.file)};
}

bool hasObjC(const Plan& plan) {
    return std::any_of(plan.sources.begin(), plan.sources.end(),
                       [](const Source& source) { return source.kind->isObjC; });
}

bool says(const ToolResult& result, std::string_view words) {
    return result.messages.find(words) != std::string::npos;
}

bool countsByHand(const ToolResult& result) {
    return says(result, "ARC forbids") || says(result, "automatic reference counting mode");
}

}  // namespace

Compiler::Compiler(const Plan& plan, const BuildOptions& options, const Workspace& workspace)
    : plan_(plan),
      options_(options),
      runtime_(findRuntime()),
      compilers_(findCompilers(hasObjC(plan))),
      view_(viewAsOnMac(plan, runtime_.headers, workspace.folder() / "mac")) {}

Words Compiler::languageFlags(const Source& source) const {
    Words flags{source.kind->isCxx ? "-std=gnu++20" : "-std=gnu17", "-pthread"};
    append(flags, {MINIOBJC_SANITIZER_FLAGS});
    if (!source.kind->isCxx) {  // Apple's default, so that a header may say `BOOL flag;`.
        flags.emplace_back("-fcommon");
    }
    if (compilers_.isClang) {
        append(flags, view_.clangFlags);
    }
    if (!source.kind->isObjC) {
        append(flags, {"-fPIC", "-fexceptions"});  // An exception may cross a C function.
        append(flags, compilers_.isClang && MINIOBJC_HAS_OBJC ? Words{"-fblocks"} : Words{});
        return flags;
    }
    append(flags, {MINIOBJC_OBJC_FLAGS, source.usesArc == false ? "-fobjc-weak" : "-fobjc-arc"});
    // These were only warnings when most of what there is to download was written.
    append(flags, {"-Wno-unknown-warning-option", "-Wno-error=int-conversion",
                   "-Wno-error=implicit-int", "-Wno-error=incompatible-pointer-types",
                   "-Wno-error=incompatible-function-pointer-types"});
    // And this must be an error under every clang, so that what is missing is named.
    flags.emplace_back("-Werror=implicit-function-declaration");
    for (const Path& header : plan_.prefixHeaders) {
        append(flags, {"-include", asOperand(header)});
    }
    return flags;
}

Words Compiler::userFlags(const FileKind& kind) const {
    Words flags;
    for (const std::string& definition : options_.definitions) {
        if (definition.empty()) {
            fail("-D needs the name of a macro");
        }
        flags.push_back("-D" + definition);
    }
    for (const std::string& flag : options_.compilerFlags) {
        if (!flag.starts_with("-std=") || (flag.find("++") != flag.npos) == kind.isCxx) {
            flags.push_back(flag);
        }
    }
    if (!options_.optimization.empty()) {
        flags.push_back("-O" + options_.optimization);
    }
    if (!options_.debugLevel.empty()) {
        flags.push_back("-g" + options_.debugLevel);
    }
    return flags;
}

Words Compiler::commandFor(const Source& source, const Words& action) const {
    Words command = source.kind->isCxx ? compilers_.cxx : compilers_.c;
    append(command, languageFlags(source));
    append(command, view_.isApplication ? Words{"-DTARGET_OS_IPHONE=1"} : Words{});
    append(command, isatty(STDERR_FILENO) != 0 ? Words{"-fdiagnostics-color"} : Words{});
    append(command, source.flags);
    append(command, userFlags(*source.kind));
    append(command, view_.flags);
    append(command, action);
    append(command, inputWords(source));
    return command;
}

Words Compiler::linkCommand(const Words& objects, const Path& executable) const {
    Words command = compilers_.linker;
    append(command, objects);
    append(command, options_.linkerFlags);
    append(command, {MINIOBJC_SANITIZER_FLAGS});
    if (runtime_.startLibrary.empty()) {
        command.emplace_back("-rdynamic");
    } else {
        append(command, {MINIOBJC_LINK_FLAGS, runtime_.startLibrary});
    }
    if (exists(runtime_.uikitLibrary)) {
        append(command, {"-Wl,--as-needed", runtime_.uikitLibrary});
    }
    // Our search path serves only the libraries that the program itself lists, so it lists both.
    command.emplace_back("-Wl,--no-as-needed");
    append(command, {runtime_.sharedLibraries.begin(), runtime_.sharedLibraries.end()});
    for (const Path& library : {runtime_.sharedLibraries.back(), runtime_.uikitLibrary}) {
        if (!library.empty()) {  // Not -Wl, which would split the path at its commas.
            append(command, {"-Xlinker", "-rpath", "-Xlinker", library.parent_path()});
        }
    }
    append(command, {"-pthread", "-ldl", "-o", executable});
    return command;
}

void Compiler::report(const Source& source, const ToolResult& result) {
    std::fputs(result.messages.c_str(), stderr);
    if (result.succeeded) {
        return;
    }
    if (const std::string needs = needsInProse(result.messages); !needs.empty()) {
        fail("'{}' did not compile. {}", source.file.string(), needs);
    }
    fail("'{}' did not compile{}", source.file.string(),
         countsByHand(result) ? ". It counts references by hand: add --no-arc" : "");
}

bool Compiler::adjust(Source& source, const ToolResult& result) {
    if (result.succeeded) {
        return false;
    }
    if (!source.usesArc.has_value() && countsByHand(result)) {
        source.usesArc = false;
        return true;
    }
    // A call of objc_msgSend or of an IMP with no cast, which Xcode allowed until version 6.
    if (says(result, "too many arguments to function call, expected 0") &&
        std::find(source.flags.begin(), source.flags.end(), oldDispatch) == source.flags.end()) {
        source.flags.emplace_back(oldDispatch);
        return true;
    }
    return false;
}

}  // namespace miniobjc::command
