#include <dlfcn.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <list>
#include <memory>
#include <mutex>
#include <optional>

#include <miniobjc/module.hpp>
#include <miniobjc/scopes.hpp>

#include "core/base/cleanup.hpp"
#include "core/base/errors.hpp"
#include "core/base/loaded_files.hpp"
#include "core/base/lock.hpp"
#include "modules/image.hpp"
#include "modules/provenance.hpp"
#include "modules/unloading.hpp"

namespace miniobjc {

using namespace runtime;

struct detail::LoadedModule {
    std::string path;
    void* handle = nullptr;
    std::optional<AddressRange> range;
    bool hasFailed = false;  // To start. It has no Module, and is still to be unloaded.
};

namespace {

using detail::LoadedModule;

Guarded<std::list<LoadedModule>>& modules() {
    static auto& modules = *new Guarded<std::list<LoadedModule>>;
    return modules;
}

/// One load or unload at a time. A module may load another as it starts.
std::recursive_mutex& changeMutex() {
    static auto& mutex = *new std::recursive_mutex;
    return mutex;
}

bool isInAnyModule(const void* address) {
    const auto list = modules().lock();
    for (LoadedModule& module : *list) {
        if (!module.range) {  // Its static initialisers run before dlopen returns.
            module.range = findImage(module.path);
        }
        if (module.range && module.range->contains(address)) {
            return true;
        }
    }
    return false;
}

void forget(const LoadedModule& module) {
    modules().lock()->remove_if([&](const LoadedModule& each) { return &each == &module; });
}

[[noreturn]] void refuseLoad(std::string_view path, std::string_view reason) {
    refuse(ErrorKind::CannotLoad, "cannot load the module {}: {}", path, reason);
}

std::string realPathOf(const std::string& given) {
    const std::unique_ptr<char, decltype(&std::free)> path(realpath(given.c_str(), nullptr),
                                                           &std::free);
    if (path == nullptr) {
        refuseLoad(given, std::strerror(errno));
    }
    return path.get();
}

/// They may register things too, and another module may come to need them.
void keepDependencies(const std::vector<Image>& before) {
    for (const Image& image : loadedImages()) {
        const auto isSame = [&](const Image& old) { return old.range.begin == image.range.begin; };
        if (std::none_of(before.begin(), before.end(), isSame) &&
            !isInAnyModule(reinterpret_cast<const void*>(image.range.begin))) {
            dlopen(image.path.c_str(), RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
        }
    }
}

std::vector<std::string> blockersOf(const LoadedModule& module) {
    std::vector<std::string> blockers = listBlockers(module.range.value());
    for (std::string& reason : reasonsToStayMapped(module.path, module.handle)) {
        blockers.push_back(std::move(reason));
    }
    return blockers;
}

/// Returns false if the loader has kept the code all the same.
bool undoAndClose(const LoadedModule& module) {
    try {
        undoRegistrations(module.range.value());
    } catch (const std::bad_alloc&) {  // Half of its methods and classes may be left.
        fatalLine("out of memory while unloading a module");
    }
    dlclose(module.handle);
    const bool isGone = !findImage(module.path);
    forget(module);
    return isGone;
}

/// What failed to start is unloaded when it can be, and at the latest when it is loaded again.
void unloadIfFailed(const std::string& path) {
    const LoadedModule* failed = nullptr;
    {
        const auto list = modules().lock();
        for (const LoadedModule& module : *list) {
            failed = module.hasFailed && module.path == path ? &module : failed;
        }
    }
    if (failed != nullptr && blockersOf(*failed).empty()) {
        undoAndClose(*failed);
    }
}

void start(LoadedModule& module, const std::string& copiesBefore) {
    if (const std::string copies = describeCopiesOfRuntime(); copies != copiesBefore) {
        refuseLoad(module.path, copies);
    }
    void* entry = dlsym(module.handle, "miniobjc_moduleDidLoad");
    if (module.range.value().contains(entry)) {
        const AutoreleasePool pool;
        reinterpret_cast<void (*)()>(entry)();
    }
}

}  // namespace

Module Module::load(std::string_view path) {
    Module result;
    result.loaded_ = reportingErrors([&] {
        const std::lock_guard changing(changeMutex());
        const std::string file = realPathOf(std::string(path));
        unloadIfFailed(file);
        if (void* handle = dlopen(file.c_str(), RTLD_LAZY | RTLD_NOLOAD)) {
            dlclose(handle);
            refuseLoad(path, "it is in this process already");
        }
        const std::vector<Image> before = loadedImages();
        const std::string copiesBefore = describeCopiesOfRuntime();
        startKeepingProvenance(isInAnyModule);
        LoadedModule& module = modules().lock()->emplace_back(LoadedModule{file, nullptr, {}});

        module.handle = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
        if (module.handle == nullptr) {
            forget(module);
            refuseLoad(path, dlerror());
        }
        isInAnyModule(nullptr);  // This finds its range, if nothing has yet.
        withRollback(
            [&] {
                keepDependencies(before);
                start(module, copiesBefore);
            },
            [&] {
                module.hasFailed = true;
                unloadIfFailed(file);
            });
        return &module;
    });
    return result;
}

std::vector<std::string> Module::blockers() const {
    const std::lock_guard changing(changeMutex());
    return loaded_ != nullptr ? blockersOf(*loaded_) : std::vector<std::string>();
}

bool Module::unload() {
    if (loaded_ == nullptr) {
        return true;
    }
    return reportingErrors([&] {
        const std::lock_guard changing(changeMutex());
        const std::string path = loaded_->path;
        std::string list;
        for (const std::string& blocker : blockersOf(*loaded_)) {
            list += "\n  - " + blocker;
        }
        if (!list.empty()) {
            refuse(ErrorKind::ModuleInUse, "the module {} cannot be unloaded:{}", path, list);
        }
        const bool isGone = undoAndClose(*loaded_);
        loaded_ = nullptr;
        if (!isGone) {
            refuse(ErrorKind::ModuleInUse,
                   "all that {} registered is undone, but the loader keeps it mapped. Has someone "
                   "else opened it, or does a live thread have one of its thread_local objects?",
                   path);
        }
        return true;
    });
}

}  // namespace miniobjc
