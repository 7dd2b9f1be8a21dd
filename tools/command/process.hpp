// Running other programs without a shell, and without leaving files behind.
#pragma once

#include <csignal>
#include <filesystem>
#include <string>
#include <vector>

namespace miniobjc::command {

using Path = std::filesystem::path;
using Paths = std::vector<Path>;
using Words = std::vector<std::string>;

inline void append(Words& words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
}

/// Where the shell would find the program `name`, or an empty path.
Path findProgram(const std::string& name);

struct ToolResult {
    bool succeeded = false;
    std::string messages;  ///< What it wrote to stderr.
};

/// A private folder that is removed with this object. Meanwhile Ctrl-C and its relatives are held
/// back: they stop the tool that is running, and end this process only once the folder is gone.
class Workspace {
public:
    explicit Workspace(const Path& parent = temporaryFolder());
    ~Workspace();
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;

    const Path& folder() const { return folder_; }

    /// Runs compilers or the like, as many at once as there are processors. A tool gets none of our
    /// standard input, and keeps its temporary files in this folder.
    std::vector<ToolResult> runTools(const std::vector<Words>& commands) const;
    ToolResult runTool(const Words& command) const { return runTools({command}).front(); }

    /// Runs the user's program with our standard input and with `variables` (NAME=value) set, and
    /// returns its wait status. What it prints goes to the file `output`. Ctrl-C and its relatives
    /// are passed on to it, and end only it; a second one kills it.
    int runProgram(const Words& command, const Path& output, const Words& variables) const;

private:
    enum class Child { Tool, Program };

    pid_t start(Child kind, const Words& command, const Path& output, const Words& variables) const;
    static Path temporaryFolder();

    Path folder_;
    sigset_t heldSignals_;
    sigset_t originalMask_;
};

/// An executable that is held open, so that it can be run after its file has been removed.
class OpenProgram {
public:
    explicit OpenProgram(const Path& file);
    ~OpenProgram();
    OpenProgram(const OpenProgram&) = delete;
    OpenProgram& operator=(const OpenProgram&) = delete;

    /// Turns this process into the program. `arguments` begins with the program's name.
    [[noreturn]] void replaceThisProcess(const Words& arguments, const Words& variables) const;

private:
    int descriptor_;
};

}  // namespace miniobjc::command
