#include "compile.hpp"

#include <algorithm>
#include <numeric>

#include "compiler.hpp"
#include "failure.hpp"
#include "missing_api.hpp"
#include "project/interface_files.hpp"
#include "text.hpp"

namespace miniobjc::command {
namespace {

constexpr const char* testMain = R"(int XCTestMain(int argc, char** argv);
int main(int argc, char** argv) { return XCTestMain(argc, argv); }
)";

Source generatedSource(const Path& file, std::string_view text) {
    writeFile(file, text);
    return {.file = file, .kind = kindOf(file)};
}

/// Compiles all at once, and then once more those that turn out to need other settings.
std::vector<ToolResult> compileAll(std::vector<Source>& sources, const Words& objects,
                                   const Compiler& compiler, const Workspace& workspace) {
    std::vector<ToolResult> results(sources.size());
    std::vector<std::size_t> waiting(sources.size());
    std::iota(waiting.begin(), waiting.end(), 0);
    while (!waiting.empty()) {
        std::vector<Words> commands;
        for (const std::size_t index : waiting) {
            commands.push_back(compiler.commandFor(sources[index], {"-c", "-o", objects[index]}));
        }
        const std::vector<ToolResult> latest = workspace.runTools(commands);
        for (std::size_t index = 0; index < latest.size(); ++index) {
            results[waiting[index]] = latest[index];
        }
        std::erase_if(waiting, [&](std::size_t index) {
            return !Compiler::adjust(sources[index], results[index]);
        });
    }
    return results;
}

}  // namespace

bool isSourceName(const Path& file) {
    return kindOf(file) != nullptr;
}

bool isCompilable(const Path& file) {
    return isSourceName(file) || is_directory(file);
}

Program compileProgram(const BuildOptions& options, const Workspace& workspace) {
    Plan plan = planFor(options);
    const Compiler compiler(plan, options, workspace);
    std::vector<Source> sources = plan.sources;
    if (options.isTest) {
        sources.push_back(generatedSource(workspace.folder() / "test_main.c", testMain));
    }
    if (compiler.isApplication() && !plan.origin.empty()) {
        sources.push_back(
            generatedSource(workspace.folder() / "interfaces.c", interfaceTable(plan)));
    }

    Words objects;
    for (const Source& source : sources) {  // Numbered, since two sources may have one name.
        objects.push_back(workspace.folder() / fmt::format("{}-{:.40}.o", objects.size() + 1,
                                                           source.file.stem().string()));
    }
    const std::vector<ToolResult> results = compileAll(sources, objects, compiler, workspace);
    if (!plan.origin.empty()) {
        std::copy_n(sources.begin(), plan.sources.size(), plan.sources.begin());
        tell(summaryOf(plan));
    }
    for (std::size_t index = 0; index < sources.size(); ++index) {
        Compiler::report(sources[index], results[index]);
    }

    const Path executable = workspace.folder() / "program";
    const ToolResult linked = workspace.runTool(compiler.linkCommand(objects, executable));
    std::fputs(linked.messages.c_str(), stderr);
    if (!linked.succeeded) {
        if (const std::string needs = needsInProse(linked.messages); !needs.empty()) {
            fail("the program did not link. {}", needs);
        }
        fail("the program did not link. Is each of its source files named, and {} among them?",
             options.isTest ? "no main" : "one main");
    }
    return {executable, plan.name};
}

}  // namespace miniobjc::command
