// Finds what a build needs: the compilers, and the runtime that this command came with.
#pragma once

#include "process.hpp"

namespace miniobjc::command {

/// The runtime's files. They are found from the command's own place, so an installation may move.
struct RuntimeFiles {
    Path headers;
    Path startLibrary;  ///< Empty if miniobjc was built without clang.
    std::vector<Path> sharedLibraries;
};

RuntimeFiles findRuntime();

/// The folder of the lessons' programs.
Path findLessons();

/// The first words of each kind of command.
struct Compilers {
    Words c;    ///< Also for Objective-C, if this is clang.
    Words cxx;  ///< Also for Objective-C++, if this is clang.
    Words linker;
    bool hasBlocks = false;
};

/// Prefers clang, which has blocks in C too. Without it, and unless `needsClang`, takes `cc` and
/// `c++`.
Compilers findCompilers(bool needsClang);

}  // namespace miniobjc::command
