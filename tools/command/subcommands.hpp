// What the command can do. Each subcommand is a file of its own, and main.cpp reads its options.
#pragma once

#include "compile.hpp"

namespace miniobjc::command {

/// `miniobjc run`: this process becomes the program.
[[noreturn]] void run(const BuildOptions& options, const Words& arguments);

/// `miniobjc build`: `output` is replaced whole, or not at all.
void build(const BuildOptions& options, const Path& output);

}  // namespace miniobjc::command
