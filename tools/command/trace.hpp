// The subcommands that show the runtime at work.
#pragma once

#include "subcommands.hpp"

namespace miniobjc::command {

struct TraceOptions {
    RunOptions run;      ///< Its files may also be one executable, or one recorded trace.
    std::string output;  ///< Empty for a story on stdout.
    Words classes;
    Words kinds;
    std::string limit;
    bool showsInternal = false;
};

/// `miniobjc trace`: it succeeds if it has a trace to show, however the program ended.
void trace(const TraceOptions& options, const Words& arguments);

/// `miniobjc lesson`, without a name and with one.
void listLessons();
/// Given an `output`, it traces the lesson into that file.
void runLesson(const std::string& name, const std::string& output);

}  // namespace miniobjc::command
