// The program is linked beside its destination and then renamed, so a build that fails or is
// interrupted leaves the previous one as it was.
#include <elf.h>

#include <fstream>

#include "failure.hpp"
#include "subcommands.hpp"

namespace miniobjc::command {
namespace {

bool isProgramOrEmpty(const Path& file) {
    if (!is_regular_file(file)) {
        return false;
    }
    std::string magic(SELFMAG, '\0');
    std::ifstream(file, std::ios::binary).read(magic.data(), SELFMAG);
    return magic == ELFMAG || file_size(file) == 0;
}

/// A source that is only ever included may have any name, so the test is of what the file holds.
void checkReplaceable(const Path& output) {
    if (!output.has_filename() || is_directory(output)) {
        fail("-o needs the name of a file, and '{}' is not one", output.string());
    }
    if (isSourceName(output)) {
        fail("-o '{}' has the name of a source file. Choose another", output.string());
    }
    if (exists(output) && !isProgramOrEmpty(output)) {
        fail("-o '{}' would overwrite a file that is not a program", output.string());
    }
}

}  // namespace

void build(const BuildOptions& options, const Path& output) {
    checkReplaceable(output);
    const Workspace workspace(output.has_parent_path() ? output.parent_path() : ".");
    std::filesystem::rename(compileProgram(options, workspace).executable, output);
}

}  // namespace miniobjc::command
