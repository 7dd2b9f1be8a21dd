// Two copies of the runtime in one process would each have classes that the other cannot use.
#include <utility>
#include <vector>

#include "core/base/errors.hpp"
#include "core/base/loaded_files.hpp"
#include "core/startup.hpp"

// Every copy of the runtime carries this note.
asm(".pushsection .note.miniobjc, \"a\", %note\n"
    ".balign 4\n"
    ".long 9, 0, 1\n"  // The sizes of the name and of the contents, and the type.
    ".asciz \"miniobjc\"\n"
    ".balign 4\n"
    ".popsection");

extern "C" {
/// Exported, so that two copies share it just when they share their other symbols.
MINIOBJC_EXPORT constinit bool miniobjc_hasStarted = false;
}

namespace miniobjc::runtime {

std::string describeCopiesOfRuntime() {
    std::vector<std::string> paths;
    forEachLoadedFile([&](const dl_phdr_info& file) {
        if (findNote(file, "miniobjc") != nullptr) {
            paths.emplace_back(nameOfFile(file));
        }
    });
    if (paths.size() < 2) {
        return "";
    }
    std::string places;
    for (const std::string& path : paths) {
        places += (places.empty() ? "" : " and in ") + path;
    }
    return fmt::format(
        "This process has {} copies of miniobjc, in {}. Each has classes of its own, which the "
        "other cannot use. Link them all against the shared library",
        paths.size(), places);
}

void checkForSecondCopy() {
    const std::string copies = describeCopiesOfRuntime();
    // If our symbols resolve to the other copy's, starting up would overwrite its live classes.
    if (std::exchange(miniobjc_hasStarted, true)) {
        fatalLine(copies);
    }
    if (!copies.empty()) {
        logLine(copies);
    }
}

}  // namespace miniobjc::runtime
