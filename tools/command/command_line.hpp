// What the files that declare subcommands share. CLI11 is slow to compile, so no other includes it.
#pragma once

#include <CLI/CLI.hpp>

#include "subcommands.hpp"

namespace miniobjc::command {

/// FILE, and the options that say how to compile it.
void addBuildOptions(CLI::App& subcommand, BuildOptions& options);
/// Those, and the options that say how to run it.
void addRunOptions(CLI::App& subcommand, RunOptions& options);

/// `programArguments` are the words that follow --.
void addTrace(CLI::App& app, const Words& programArguments);
void addLesson(CLI::App& app);

}  // namespace miniobjc::command
