#include "inspect/libdw.hpp"

#include <dlfcn.h>

#include <optional>

#include "core/base/errors.hpp"

namespace miniobjc::runtime {
namespace {

template <class Function>
bool find(void* library, const char* name, Function*& function) {
    function = reinterpret_cast<Function*>(dlsym(library, name));
    return function != nullptr;
}

std::optional<Libdw> load() {
    void* library = dlopen("libdw.so.1", RTLD_NOW | RTLD_LOCAL);
    Libdw functions;
    bool isWhole = library != nullptr;
#define FIND_FUNCTION(name) isWhole = isWhole && find(library, #name, functions.name);
    MINIOBJC_LIBDW_FUNCTIONS(FIND_FUNCTION)
#undef FIND_FUNCTION
    if (!isWhole) {
        log("This trace has no source lines or function names, which need elfutils' libdw: {}",
            dlerror());
        return std::nullopt;
    }
    return functions;
}

}  // namespace

const Libdw* libdw() {
    static const std::optional<Libdw> functions = load();
    return functions ? &*functions : nullptr;
}

}  // namespace miniobjc::runtime
