// What a program is made of, whether its files were named, found in a folder or read from a
// project.
#pragma once

#include <optional>

#include "compile.hpp"

namespace miniobjc::command {

struct FileKind {
    const char* extension;
    const char* language;  ///< As the compiler's -x calls it. Null for a header.
    bool isObjC = false;
    bool isCxx = false;
};

/// Null if the name is that of neither a source nor a header.
const FileKind* kindOf(const Path& file);

struct Source {
    Path file;
    const FileKind* kind;
    /// Empty if nobody has said: then it is ARC, unless the file turns out to count by hand.
    std::optional<bool> usesArc = {};
    Words flags = {};
};

struct Plan {
    std::string name;
    std::vector<Source> sources;  ///< In the order of linking, which is that of +load.
    Paths headers;                ///< Found by name from any source, as in Xcode.
    Paths includeFolders;
    Paths prefixHeaders;
    Paths interfaceFiles;  ///< Storyboards and xibs.
    Path folder;           ///< That of the project, where its resources are.
    Path infoFile;
    std::string mainStoryboard;  ///< If the project names it, and not its Info.plist.
    std::string origin;          ///< "target 'Dogs' of Dogs.xcodeproj". Empty for named files.
    Words leftOut;
};

Plan planFor(const BuildOptions& options);

/// One line on what was chosen.
std::string summaryOf(const Plan& plan);

/// The files below `folder`, sorted, without what is hidden or was built. An .xcodeproj counts as a
/// file.
Paths filesBelow(const Path& folder);

/// Adds a source, a header or an interface file, and ignores anything else.
void addFile(Plan& plan, const Path& file);

/// CocoaPods keeps each library in a folder below `pods`. Adds those that the program imports.
void addPods(Plan& plan, const Path& pods);

/// In xcode_project.cpp.
Plan planOfProject(const Path& project, const BuildOptions& options);

}  // namespace miniobjc::command
