#include "core/startup.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "core/base/errors.hpp"
#include "core/base/trace.hpp"

/// Null unless the program links libminiobjc too.
extern "C" [[gnu::weak]] MINIOBJC_EXPORT const char miniobjc_isLinked;

namespace miniobjc::runtime {

constinit Hooks hooks;
__thread int traceDepth = 0;

namespace {

/// Traces and reports work on any program. So if the environment asks for one, and the program has
/// only the core, this fetches the library that makes them from the same folder.
void loadInspectorIfAskedFor() {
    constexpr const char* switches[] = {"MINIOBJC_TRACE", "MINIOBJC_LEAKS", "MINIOBJC_ZOMBIES",
                                        "NSZombieEnabled"};
    const auto* asking = std::find_if(std::begin(switches), std::end(switches), [](auto* name) {
        const char* value = secure_getenv(name);
        return value != nullptr && *value != '\0' && std::string_view(value) != "NO";
    });
    if (&miniobjc_isLinked != nullptr || asking == std::end(switches)) {
        return;
    }
    Dl_info self{};
    std::string path =
        dladdr(static_cast<const void*>(switches[0]), &self) != 0 ? self.dli_fname : "";
    const std::size_t name = path.rfind("libminiobjc-core.so");
    if (name == std::string::npos) {
        log("{} is ignored: link miniobjc, not the static miniobjc-core alone", *asking);
    } else if (dlopen(path.replace(name, std::string::npos, MINIOBJC_SONAME).c_str(), RTLD_NOW) ==
               nullptr) {
        log("{} is ignored: {}", *asking, dlerror());
    }
}

[[gnu::constructor(CoreStarts)]] void startCore() {
    checkForSecondCopy();
    findOwnFile();

    holdLocksAcrossFork();
    forgetInitializeWaitersAtFork();
    forgetSyncOwnersAtFork();
    allowSoleWriters();

#ifdef __x86_64__
    measureVectorRegisters();  // Before any message is sent.
#endif
    chooseTagObfuscator();

    installRootClass();
    installProtocolClass();
    installAssociatedValue();
    installClassOwnership();

    loadInspectorIfAskedFor();
}

}  // namespace
}  // namespace miniobjc::runtime
