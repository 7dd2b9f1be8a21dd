// The command line of `miniobjc`. Each subcommand is declared by one function, and does its work in
// a file of its own.
#include <algorithm>
#include <cstdio>
#include <memory>

#include "command_line.hpp"
#include "configuration.hpp"
#include "subcommands.hpp"

namespace miniobjc::command {
namespace {

constexpr int failureStatus = 1;
constexpr int usageStatus = 2;

void addRun(CLI::App& app, const Words& programArguments) {
    const auto options = std::make_shared<RunOptions>();
    CLI::App& subcommand = *app.add_subcommand("run", "Compile a program and run it");
    addRunOptions(subcommand, *options);
    subcommand.callback([=] { run(*options, programArguments); });
}

void addBuild(CLI::App& app, const Words& programArguments) {
    const auto options = std::make_shared<BuildOptions>();
    const auto output = std::make_shared<std::string>();
    CLI::App& subcommand = *app.add_subcommand("build", "Compile a program and keep it");
    addBuildOptions(subcommand, *options);
    subcommand.add_option("-o", *output, "The executable to write")->type_name("OUT")->required();
    subcommand.callback([=] {
        if (!programArguments.empty()) {
            throw CLI::ValidationError("build does not run the program, so nothing may follow --");
        }
        build(*options, *output);
    });
}

void addIsa(CLI::App& app) {
    const auto options = std::make_shared<IsaOptions>();
    CLI::App& subcommand = *app.add_subcommand("isa", "Decode an isa word from a debugger");
    subcommand.add_option("WORD", options->word, "An object's first word, in hexadecimal")
        ->type_name("")
        ->required();
    subcommand
        .add_option("--arch", options->arch, "The layout. By default, a guess from the magic")
        ->check(CLI::IsMember(isaArchitectures()));
    subcommand.add_option("--objc4", options->version, "The version. By default, each that fits")
        ->check(CLI::IsMember(Words{"750", "current"}));
    subcommand.callback([=] { decodeIsa(*options); });
}

/// Respells the words that CLI11 would misread.
std::string unambiguous(const std::string& word) {
    // As for a compiler, a level is optional and is never a word of its own.
    if (word == "-O") {
        return "-O1";
    }
    if (word == "-g") {
        return "-g2";
    }
    std::error_code ignored;
    const bool isFile = isSourceName(word) && exists(Path(word), ignored);
    return isFile && word.starts_with('-') ? "./" + word : word;  // As *.m can give.
}

int perform(const Words& words) {
    const auto separator = std::find(words.begin(), words.end(), "--");
    const Words programArguments(separator == words.end() ? separator : separator + 1, words.end());
    Words lastToFirst(std::make_reverse_iterator(separator), words.rend());  // As CLI11 wants them.
    std::transform(lastToFirst.begin(), lastToFirst.end(), lastToFirst.begin(), unambiguous);

    CLI::App app("Compiles Objective-C, C and C++, and runs it on the miniobjc runtime.",
                 "miniobjc");
    app.set_version_flag("--version", "miniobjc " MINIOBJC_VERSION);
    app.require_subcommand(0, 1);  // With a minimum, a misspelt one would not be named.
    addRun(app, programArguments);
    addBuild(app, programArguments);
    addLesson(app);
    addIsa(app);
    addTrace(app, programArguments);

    try {
        app.parse(lastToFirst);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : usageStatus;
    }
    if (app.get_subcommands().empty()) {
        std::fputs(app.help().c_str(), stderr);
        return usageStatus;
    }
    return 0;
}

}  // namespace

void addBuildOptions(CLI::App& subcommand, BuildOptions& options) {
    subcommand.add_option("FILE", options.files, "Sources: .m, .mm, .c, .cpp. Headers are skipped")
        ->type_name("")
        ->required();
    subcommand.add_flag("--no-arc", options.manualCounting, "Count references by hand");
    subcommand.add_option("-I", options.includeFolders, "Look for headers in this folder too")
        ->type_name("FOLDER")
        ->allow_extra_args(false);
    subcommand.add_option("-D", options.definitions, "Define a macro")
        ->type_name("NAME[=VALUE]")
        ->allow_extra_args(false);
    subcommand.add_option("-O", options.optimization, "Optimise: -O, -O2, -Os...")
        ->type_name("")
        ->take_last();
    subcommand.add_option("-g", options.debugLevel, "Add debug information: -g, -g3...")
        ->type_name("")
        ->take_last();
}

void addRunOptions(CLI::App& subcommand, RunOptions& options) {
    addBuildOptions(subcommand, options.build);
    subcommand.add_flag("--leaks", options.leaks, "At exit, list live objects and retain cycles");
    subcommand.add_flag("--zombies", options.zombies, "Catch messages to freed objects");
    subcommand.footer("Whatever follows -- is given to the program as its arguments.");
}

}  // namespace miniobjc::command

int main(int argc, char** argv) {
    using namespace miniobjc::command;
    try {
        return perform(Words(argv + 1, argv + argc));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "miniobjc: %s\n", error.what());
        return failureStatus;
    }
}
