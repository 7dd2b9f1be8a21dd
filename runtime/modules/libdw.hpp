// elfutils' libdw, which reads debug information. It brings five libraries with it, so we do not
// link it: it is opened when first needed, and called through this table.
#pragma once

#include <dlfcn.h>
#include <elfutils/libdwfl.h>

namespace miniobjc::runtime {

/// To call another of its functions, name it here.
#define MINIOBJC_LIBDW_FUNCTIONS(FUNCTION) \
    FUNCTION(dwarf_attr_integrate)         \
    FUNCTION(dwarf_child)                  \
    FUNCTION(dwarf_decl_file)              \
    FUNCTION(dwarf_filesrc)                \
    FUNCTION(dwarf_formaddr)               \
    FUNCTION(dwarf_formref_die)            \
    FUNCTION(dwarf_formstring)             \
    FUNCTION(dwarf_formudata)              \
    FUNCTION(dwarf_getlocation_addr)       \
    FUNCTION(dwarf_getlocation_attr)       \
    FUNCTION(dwarf_getsrc_die)             \
    FUNCTION(dwarf_getsrcfiles)            \
    FUNCTION(dwarf_hasattr)                \
    FUNCTION(dwarf_haspc)                  \
    FUNCTION(dwarf_lineno)                 \
    FUNCTION(dwarf_linesrc)                \
    FUNCTION(dwarf_peel_type)              \
    FUNCTION(dwarf_ranges)                 \
    FUNCTION(dwarf_siblingof)              \
    FUNCTION(dwarf_tag)                    \
    FUNCTION(dwfl_begin)                   \
    FUNCTION(dwfl_build_id_find_debuginfo) \
    FUNCTION(dwfl_end)                     \
    FUNCTION(dwfl_module_getsym_info)      \
    FUNCTION(dwfl_module_getsymtab)        \
    FUNCTION(dwfl_module_nextcu)           \
    FUNCTION(dwfl_report_elf)              \
    FUNCTION(dwfl_report_end)              \
    FUNCTION(dwfl_standard_find_debuginfo)

struct Libdw {
    void* library = dlopen("libdw.so.1", RTLD_NOW | RTLD_LOCAL);
    bool isWhole = library != nullptr;

#define FIND_FUNCTION(name) \
    decltype(&::name) name = reinterpret_cast<decltype(&::name)>(find(#name));
    MINIOBJC_LIBDW_FUNCTIONS(FIND_FUNCTION)
#undef FIND_FUNCTION

private:
    void* find(const char* name) noexcept {
        void* function = isWhole ? dlsym(library, name) : nullptr;
        isWhole = function != nullptr;
        return function;
    }
};

/// Null on a machine without it. After the first call, dlerror says why.
/// Locking: the first call takes the loader's lock, so its caller holds none of ours.
inline const Libdw* libdw() {
    static const Libdw functions;
    return functions.isWhole ? &functions : nullptr;
}

}  // namespace miniobjc::runtime
