#include "core/base/copies.hpp"

#include <link.h>

#include <span>
#include <utility>
#include <vector>

#include "core/base/errors.hpp"
#include "core/startup.hpp"

// Every copy of the runtime carries this note. Unlike a symbol, it cannot be hidden or interposed.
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
namespace {

bool hasOurNote(const char* notes, const ElfW(Phdr) & segment) {
    const auto padded = [alignment = std::max<std::size_t>(segment.p_align, 4)](std::size_t size) {
        return (size + alignment - 1) / alignment * alignment;
    };
    for (std::size_t offset = 0; offset + sizeof(ElfW(Nhdr)) <= segment.p_memsz;) {
        const auto* note = reinterpret_cast<const ElfW(Nhdr)*>(notes + offset);
        if (std::string_view(reinterpret_cast<const char*>(note + 1), note->n_namesz) ==
            std::string_view("miniobjc", sizeof "miniobjc")) {
            return true;
        }
        offset = padded(padded(offset + sizeof *note + note->n_namesz) + note->n_descsz);
    }
    return false;
}

int addIfRuntime(dl_phdr_info* image, std::size_t /*size*/, void* paths) noexcept {
    for (const ElfW(Phdr) & segment : std::span(image->dlpi_phdr, image->dlpi_phnum)) {
        const auto* start = reinterpret_cast<const char*>(image->dlpi_addr + segment.p_vaddr);
        if (segment.p_type == PT_NOTE && hasOurNote(start, segment)) {
            static_cast<std::vector<std::string>*>(paths)->emplace_back(
                *image->dlpi_name != '\0' ? image->dlpi_name : "the program");
        }
    }
    return 0;
}

}  // namespace

std::string describeCopiesOfRuntime() {
    std::vector<std::string> paths;
    dl_iterate_phdr(addIfRuntime, &paths);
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
