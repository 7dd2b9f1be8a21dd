// Finds what a build needs: the compilers, and the runtime that this command came with.
#pragma once

#include "process.hpp"

namespace miniobjc::command {

/// The runtime's files. They are found from the command's own place, so an installation may move.
struct RuntimeFiles {
    Path headers;
    Path startLibrary;  ///< Empty if miniobjc was built without clang.
    Paths sharedLibraries;
    Path uikitLibrary = {};  ///< Only for the programs that use it.
};

RuntimeFiles findRuntime();

/// The folder of the lessons' programs.
Path findLessons();

/// The first words of each kind of command.
struct Compilers {
    Words c;    ///< Also for Objective-C, if this is clang.
    Words cxx;  ///< Also for Objective-C++, if this is clang.
    Words linker;
    bool isClang = false;
};

/// The one to use comes first, and then the others in PATH, from the newest down to 14.
Paths allClangs();

/// Prefers clang, which has blocks in C too. Without it, and unless `needsClang`, takes `cc` and
/// `c++`.
Compilers findCompilers(bool needsClang);

}  // namespace miniobjc::command
