// The program is opened, its file is removed, and only then does it start, in place of this
// process. So it has our input, signals and exit status, and however it ends nothing is left.
#include "subcommands.hpp"

namespace miniobjc::command {
namespace {

OpenProgram compileAndOpen(const BuildOptions& options) {
    const Workspace workspace;
    return OpenProgram(compileProgram(options, workspace));
}

}  // namespace

void run(const BuildOptions& options, const Words& arguments) {
    Words command{programName(options)};
    append(command, arguments);
    compileAndOpen(options).replaceThisProcess(command);
}

}  // namespace miniobjc::command
