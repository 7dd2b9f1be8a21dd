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

#include "modules/image.hpp"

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

/// The pages that the loader has made read-only.
AddressRange sealedPagesOf(const Image& image) {
    const std::uintptr_t pageMask = -static_cast<std::uintptr_t>(getpagesize());
    const std::vector<AddressRange> sealed = image.rangesOf(PT_GNU_RELRO);
    return sealed.empty() ? AddressRange()
                          : AddressRange{sealed[0].begin & pageMask, sealed[0].end & pageMask};
}

void redirect(const Image& image, ElfW(Sxword) table, ElfW(Sxword) size,
              const Substitutes& wanted) {
    const std::vector<std::uintptr_t> bytes = image.dynamicEntries(size);
    const auto* symbols = image.dynamicTable<ElfW(Sym)>(DT_SYMTAB);
    const auto* names = image.dynamicTable<char>(DT_STRTAB);
    const AddressRange sealed = sealedPagesOf(image);
    for (const auto& relocation : std::span(image.dynamicTable<ElfW(Rela)>(table),
                                            bytes.empty() ? 0 : bytes[0] / sizeof(ElfW(Rela)))) {
        const unsigned type = ELF64_R_TYPE(relocation.r_info);
        if (type != callEntry && type != addressEntry) {
            continue;
        }
        const auto& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
        const auto substitute = wanted.find(names + symbol.st_name);
        // With a value, the file itself is what everyone calls for that function, we too.
        if (substitute == wanted.end() || symbol.st_value != 0) {
            continue;
        }
        auto* entry = reinterpret_cast<void**>(image.bias + relocation.r_offset);
        const auto protect = [&](int access) {
            return !sealed.contains(entry) || mprotect(reinterpret_cast<void*>(sealed.begin),
                                                       sealed.end - sealed.begin, access) == 0;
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
    const Substitutes wanted = substitutes();
    for (const Image& image : loadedImages()) {
        const bool isCore = image.path.find("libminiobjc-core") != std::string::npos;
        if (!image.range.contains(&listener) && !isCore) {  // The core logs under its locks.
            redirect(image, DT_JMPREL, DT_PLTRELSZ, wanted);
            redirect(image, DT_RELA, DT_RELASZ, wanted);
        }
    }
}

}  // namespace miniobjc::runtime
