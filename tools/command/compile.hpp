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

/// Whether this is for `compileProgram`: a source, a header, a folder or an Xcode project.
bool isCompilable(const Path& file);

struct Program {
    Path executable;
    std::string name;  ///< That of its target, its folder or its first source.
};

/// Compiles and links. The executable is in the workspace.
Program compileProgram(const BuildOptions& options, const Workspace& workspace);

}  // namespace miniobjc::command
