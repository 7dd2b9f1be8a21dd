// What the command can do. Each subcommand is a file of its own, and main.cpp reads its options.
#pragma once

#include "compile.hpp"

namespace miniobjc::command {

struct ReportOptions {
    bool leaks = false;
    bool zombies = false;
};

/// `miniobjc run`: this process becomes the program.
[[noreturn]] void run(const BuildOptions& options, const Words& arguments,
                      ReportOptions reports = {});

/// `miniobjc build`: `output` is replaced whole, or not at all.
void build(const BuildOptions& options, const Path& output);

/// `miniobjc lesson`, without a name and with one.
void listLessons();
/// Given an `output`, it traces the lesson into that file.
void runLesson(const std::string& name, const std::string& output);

struct IsaOptions {
    Words word;           ///< In hexadecimal. The shell may have split it.
    std::string arch;     ///< One of isaArchitectures(), or empty to guess.
    std::string version;  ///< "750", "current", or empty for whichever fit.
};

Words isaArchitectures();

/// `miniobjc isa`
void decodeIsa(const IsaOptions& options);

struct TraceOptions {
    BuildOptions build;  ///< Its files may also be one executable, or one recorded trace.
    std::string output;  ///< Empty for a story on stdout.
    Words classes;
    Words kinds;
    std::string limit;
    bool showsInternal = false;
};

/// `miniobjc trace`: it succeeds if it has a trace to show, however the program ended.
void trace(const TraceOptions& options, const Words& arguments);

}  // namespace miniobjc::command
