// From source files to an executable: the step that every subcommand with sources begins with.
#pragma once

#include "process.hpp"

namespace miniobjc::command {

struct BuildOptions {
    Words files;
    Words includeFolders;
    Words definitions;
    std::string optimization;  ///< What follows -O, if it was given.
    std::string debugLevel;    ///< What follows -g, if it was given.
    bool manualCounting = false;
};

/// Whether the name is that of a source or a header.
bool isSourceName(const Path& file);

/// What the program is called: the name of its first source, without the extension.
std::string programName(const BuildOptions& options);

/// Compiles and links, and returns the executable, which is in the workspace.
Path compileProgram(const BuildOptions& options, const Workspace& workspace);

}  // namespace miniobjc::command
