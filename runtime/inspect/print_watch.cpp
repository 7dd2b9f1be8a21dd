// A library calls a function of another through an entry in its own global offset table, which the
// loader fills in. We overwrite those entries.
#include "inspect/print_watch.hpp"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdio>
#include <map>
#include <span>
#include <string_view>

#include "core/base/address_range.hpp"

namespace miniobjc::runtime {
namespace {

#ifdef __x86_64__
constexpr unsigned callEntry = R_X86_64_JUMP_SLOT;
constexpr unsigned addressEntry = R_X86_64_GLOB_DAT;
#else
constexpr unsigned callEntry = R_AARCH64_JUMP_SLOT;
constexpr unsigned addressEntry = R_AARCH64_GLOB_DAT;
#endif

void (*listener)() noexcept = nullptr;

template <class Result>
Result told(Result result) {
    listener();
    return result;
}

// NOLINTBEGIN(cert-dcl50-cpp): they stand in for C's.
#define PRINT_THE_REST(file)                                  \
    std::va_list arguments;                                   \
    va_start(arguments, format);                              \
    const int count = std::vfprintf(file, format, arguments); \
    va_end(arguments);                                        \
    return told(count)

int printToStdout(const char* format, ...) {
    PRINT_THE_REST(stdout);
}
int printToFile(FILE* file, const char* format, ...) {
    PRINT_THE_REST(file);
}
int printToStdoutFortified(int /*level*/, const char* format, ...) {
    PRINT_THE_REST(stdout);
}
int printToFileFortified(FILE* file, int /*level*/, const char* format, ...) {
    PRINT_THE_REST(file);
}
#undef PRINT_THE_REST
// NOLINTEND(cert-dcl50-cpp)

using Substitutes = std::map<std::string_view, void*>;

Substitutes substitutes() {
    const auto code = [](auto* function) { return reinterpret_cast<void*>(function); };
    void* putCharacter = code(+[](int byte, FILE* file) { return told(std::fputc(byte, file)); });
    return {
        {"printf", code(printToStdout)},
        {"fprintf", code(printToFile)},
        {"__printf_chk", code(printToStdoutFortified)},
        {"__fprintf_chk", code(printToFileFortified)},
        {"vprintf", code(+[](const char* format, std::va_list arguments) {
             return told(std::vprintf(format, arguments));
         })},
        {"vfprintf", code(+[](FILE* file, const char* format, std::va_list arguments) {
             return told(std::vfprintf(file, format, arguments));
         })},
        {"puts", code(+[](const char* text) { return told(std::puts(text)); })},
        {"fputs", code(+[](const char* text, FILE* file) { return told(std::fputs(text, file)); })},
        {"putchar", code(+[](int byte) { return told(std::putchar(byte)); })},
        {"putc", putCharacter},
        {"fputc", putCharacter},
        {"fflush", code(+[](FILE* file) { return told(std::fflush(file)); })},
        {"fwrite", code(+[](const void* bytes, std::size_t size, std::size_t count, FILE* file) {
             return told(std::fwrite(bytes, size, count, file));
         })},
    };
}

struct LoadedFile {
    std::uintptr_t bias = 0;
    bool isOurs = false;
    AddressRange sealed;  // The pages that the loader has made read-only.
    std::map<ElfW(Sxword), std::uintptr_t> tags;

    /// Whether the loader has added the bias to the address depends on the CPU.
    template <class T>
    const T* at(ElfW(Sxword) tag) {
        return reinterpret_cast<const T*>(tags[tag] < bias ? tags[tag] + bias : tags[tag]);
    }
};

LoadedFile describe(const dl_phdr_info& image) {
    const std::uintptr_t pageMask = -static_cast<std::uintptr_t>(getpagesize());
    LoadedFile file;
    file.bias = image.dlpi_addr;
    for (const auto& segment : std::span(image.dlpi_phdr, image.dlpi_phnum)) {
        const AddressRange range{file.bias + segment.p_vaddr,
                                 file.bias + segment.p_vaddr + segment.p_memsz};
        if (segment.p_type == PT_LOAD) {
            file.isOurs |= range.contains(&listener);
        } else if (segment.p_type == PT_GNU_RELRO) {
            file.sealed = {range.begin & pageMask, range.end & pageMask};
        } else if (segment.p_type == PT_DYNAMIC) {
            for (const auto* tag = reinterpret_cast<const ElfW(Dyn)*>(range.begin);
                 tag->d_tag != DT_NULL; ++tag) {
                file.tags[tag->d_tag] = tag->d_un.d_val;
            }
        }
    }
    return file;
}

void redirect(LoadedFile& file, ElfW(Sxword) table, ElfW(Sxword) size, const Substitutes& wanted) {
    for (const auto& relocation :
         std::span(file.at<ElfW(Rela)>(table), file.tags[size] / sizeof(ElfW(Rela)))) {
        const unsigned type = ELF64_R_TYPE(relocation.r_info);
        if (type != callEntry && type != addressEntry) {
            continue;
        }
        const auto& symbol = file.at<ElfW(Sym)>(DT_SYMTAB)[ELF64_R_SYM(relocation.r_info)];
        const auto substitute = wanted.find(file.at<char>(DT_STRTAB) + symbol.st_name);
        // With a value, the file itself is what everyone calls for that function, we too.
        if (substitute == wanted.end() || symbol.st_value != 0) {
            continue;
        }
        auto* entry = reinterpret_cast<void**>(file.bias + relocation.r_offset);
        const auto protect = [&](int access) {
            return !file.sealed.contains(entry) ||
                   mprotect(reinterpret_cast<void*>(file.sealed.begin),
                            file.sealed.end - file.sealed.begin, access) == 0;
        };
        if (protect(PROT_READ | PROT_WRITE)) {
            *entry = substitute->second;
            protect(PROT_READ);
        }
    }
}

}  // namespace

void watchPrinting(void (*didPrint)() noexcept) {
    listener = didPrint;
    Substitutes wanted = substitutes();
    dl_iterate_phdr(
        [](dl_phdr_info* image, std::size_t, void* all) {
            // The core logs under its locks.
            const bool isCore = std::string_view(image->dlpi_name).find("libminiobjc-core") !=
                                std::string_view::npos;
            if (LoadedFile file = describe(*image); !file.isOurs && !isCore) {
                redirect(file, DT_JMPREL, DT_PLTRELSZ, *static_cast<Substitutes*>(all));
                redirect(file, DT_RELA, DT_RELASZ, *static_cast<Substitutes*>(all));
            }
            return 0;
        },
        &wanted);
}

}  // namespace miniobjc::runtime
