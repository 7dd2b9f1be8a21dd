// The program is opened, its file is removed, and only then does it start, in place of this
// process. So it has our input, signals and exit status, and however it ends nothing is left.
#include <cstdlib>

#include "subcommands.hpp"

namespace miniobjc::command {
namespace {

OpenProgram compileAndOpen(const BuildOptions& options) {
    const Workspace workspace;
    return OpenProgram(compileProgram(options, workspace));
}

}  // namespace

void run(const BuildOptions& options, const Words& arguments, ReportOptions reports) {
    Words command{programName(options)};
    append(command, arguments);
    const OpenProgram program = compileAndOpen(options);
    if (reports.leaks) {
        setenv("MINIOBJC_LEAKS", "YES", 1);
    }
    if (reports.zombies) {
        setenv("MINIOBJC_ZOMBIES", "YES", 1);
    }
    program.replaceThisProcess(command);
}

}  // namespace miniobjc::command
