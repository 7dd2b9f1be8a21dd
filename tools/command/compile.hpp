// From source files to an executable: the step that every subcommand with sources begins with.
#pragma once

#include <optional>

#include "process.hpp"

namespace miniobjc::command {

struct BuildOptions {
    Words files;         ///< Sources, or one folder, or one Xcode project.
    std::string target;  ///< Of a project that has several.
    Words includeFolders;
    Words prefixHeaders;
    Words definitions;
    Words compilerFlags;
    Words linkerFlags;
    std::string optimization;  ///< What follows -O, if it was given.
    std::string debugLevel;    ///< What follows -g, if it was given.
    std::optional<bool> usesArc;
    bool isTest = false;  ///< The program is the tests among the files.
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
