// The program is opened, its file is removed, and only then does it start, in place of this
// process. So it has our input, signals and exit status, and however it ends nothing is left.
#include "subcommands.hpp"

namespace miniobjc::command {
namespace {

OpenProgram compileAndOpen(const BuildOptions& options, std::string& name) {
    const Workspace workspace;
    const Program program = compileProgram(options, workspace);
    name = program.name;
    return OpenProgram(program.executable);
}

}  // namespace

Words environmentFor(const RunOptions& options) {
    Words variables;
    if (options.leaks) {
        variables.emplace_back("MINIOBJC_LEAKS=YES");
    }
    if (options.zombies) {
        variables.emplace_back("MINIOBJC_ZOMBIES=YES");
    }
    if (!options.taps.empty()) {
        variables.push_back("MINIOBJC_TAPS=" + options.taps);
    }
    if (!options.seconds.empty()) {
        variables.push_back("MINIOBJC_SECONDS=" + options.seconds);
    }
    return variables;
}

void run(const RunOptions& options, const Words& arguments) {
    Words command(1);
    const OpenProgram program = compileAndOpen(options.build, command.front());
    append(command, arguments);
    program.replaceThisProcess(command, environmentFor(options));
}

}  // namespace miniobjc::command
