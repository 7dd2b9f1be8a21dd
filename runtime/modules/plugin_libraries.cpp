#include "modules/plugin_libraries.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <optional>
#include <set>

#include "core/base/lock.hpp"
#include "core/base/process.hpp"
#include "core/cxx/cxx_type.hpp"
#include "core/hooks.hpp"
#include "modules/image.hpp"
#include "modules/private_copy.hpp"
#include "modules/thread_files.hpp"

namespace miniobjc::runtime {
namespace {

struct NamedVariable {
    std::uintptr_t offset;
    std::size_t size;
    std::size_t name;  // A hash, which is the same in each version.
};

/// A variable's name, and an offset into it.
using PlaceInVariable = std::pair<std::size_t, std::size_t>;

struct PluginLibrary {
    std::string path;
    bool isModule = false;
    std::set<std::string> linked;  // The paths of those that it needs, directly or not.
    /// Whose type each name has meant here: "" for the host's. It must go on meaning that.
    std::map<std::string, std::string, std::less<>> owners;
    std::map<PlaceInVariable, const void*> associationKeys;
};

/// One version of a library.
struct MappedLibrary {
    Image image;
    PluginLibrary* library;
    std::vector<NamedVariable> variables;  // By offset.

    std::optional<PlaceInVariable> placeOf(const void* address) const {
        const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(address) - image.bias;
        auto next = std::ranges::upper_bound(variables, offset, {}, &NamedVariable::offset);
        if (next == variables.begin() ||
            offset - std::prev(next)->offset >= std::prev(next)->size) {
            return std::nullopt;
        }
        return PlaceInVariable(std::prev(next)->name, offset - std::prev(next)->offset);
    }
};

struct ExpectedLibrary {
    std::string module;
    std::string path;
    std::vector<NamedVariable> variables;
    ThreadId thread = currentThread();
    std::size_t threadsBefore = otherThreads().size();
    std::set<std::uintptr_t> before = {};  // Where the images end that were there already.
    std::vector<Image> arrived = {};
    bool isSettled = false;
};

struct PluginLibraries {
    std::map<std::string, PluginLibrary> byPath;
    std::map<std::uintptr_t, MappedLibrary> byEnd;
    std::vector<ExpectedLibrary> expected;  // A module may load another as it starts.
    std::set<std::string, std::less<>> hostsNames;
    std::size_t typesSeen = 0;

    MappedLibrary* find(const void* address) {
        settle();
        const auto next = byEnd.upper_bound(reinterpret_cast<std::uintptr_t>(address));
        return next != byEnd.end() && next->second.image.range.contains(address) ? &next->second
                                                                                 : nullptr;
    }

    /// dlopen maps everything before it runs anything, so its own thread need look only once.
    void settle() {
        if (expected.empty() || expected.back().isSettled) {
            return;
        }
        ExpectedLibrary& coming = expected.back();
        for (const Image& image : loadedImages()) {
            if (!coming.before.contains(image.range.end) && !byEnd.contains(image.range.end)) {
                const bool isModule = image.path == coming.path;
                const std::string& path = isModule ? coming.module : image.path;
                PluginLibrary& library = byPath[path];
                library.path = path;
                library.isModule = isModule;
                byEnd[image.range.end] = {image, &library, {}};
                if (isModule) {
                    byEnd[image.range.end].variables = std::move(coming.variables);
                }
                coming.arrived.push_back(image);
            }
        }
        if (coming.thread == currentThread() && !coming.arrived.empty()) {
            coming.isSettled = true;
            for (const Image& image : coming.arrived) {
                addLinks(image, byEnd.at(image.range.end).library->linked);
                // Now, since other threads may run the module's code once it has registered any.
                // But one that an initialiser has started may be doing so already.
                if (image.path == coming.module && otherThreads().size() <= coming.threadsBefore) {
                    detachFromFile(image);
                }
            }
        }
    }

    void addLinks(const Image& user, std::set<std::string>& linked) const {
        for (const auto& [end, other] : byEnd) {
            if (other.image.path == other.library->path && needs(user, other.image) &&
                linked.insert(other.library->path).second) {
                addLinks(other.image, linked);
            }
        }
    }

    const std::string& ownerOf(std::string_view name, PluginLibrary& user) {
        if (const auto known = user.owners.find(name); known != user.owners.end()) {
            return known->second;
        }
        std::string owner = hostsNames.contains(name) ? "" : user.path;
        for (const std::string& path : user.linked) {
            const auto& theirs = byPath[path].owners;
            if (const auto found = theirs.find(name); found != theirs.end() && !owner.empty()) {
                owner = found->second;
            }
        }
        return user.owners.emplace(name, owner).first->second;
    }
};

Guarded<PluginLibraries>& pluginLibraries() {
    static Undying<Guarded<PluginLibraries>> all;
    return *all;
}

std::vector<NamedVariable> namedVariablesOf(const ElfFile& file) {
    std::multimap<std::string_view, ElfSymbol> symbols;
    for (const ElfSymbol& symbol : file.symbols()) {
        // A sanitizer names literals too, but by numbers that a rebuild changes: ".str.3".
        if (!symbol.isFunction && symbol.size != 0 && !symbol.name.starts_with('.')) {
            symbols.emplace(symbol.name, symbol);
        }
    }
    std::vector<NamedVariable> variables;
    std::set<std::size_t> taken;
    for (const auto& [name, symbol] : symbols) {
        const bool isAlone = symbols.count(name) == 1;  // Else it is a static, in several files.
        std::size_t hash =
            std::hash<std::string>()(std::string(name).append(isAlone ? "" : symbol.source));
        while (!taken.insert(hash).second) {  // Even their files have one name.
            ++hash;
        }
        variables.push_back({symbol.offset, symbol.size, hash});
    }
    std::ranges::sort(variables, {}, &NamedVariable::offset);
    return variables;
}

bool isEverybodysName(std::string_view word) {
    constexpr std::string_view keywords[] = {
        "bool",  "char",  "char8_t", "char16_t", "char32_t", "const",    "decltype", "double",
        "false", "float", "int",     "long",     "noexcept", "nullptr",  "short",    "signed",
        "true",  "void",  "wchar_t", "unsigned", "volatile", "restrict", "_Complex"};
    // What begins with "::" is a member of the template before it.
    constexpr std::string_view prefixes[] = {"std::", "miniobjc::", "objc_", "_NS",
                                             "__",    "abi:",       "::"};
    return std::isdigit(static_cast<unsigned char>(word.front())) != 0 ||
           std::ranges::count(keywords, word) != 0 ||
           std::ranges::any_of(prefixes, [&](auto prefix) { return word.starts_with(prefix); });
}

/// "Pen" and "ui::Ink", for "std::map<Pen, ui::Ink*>".
std::vector<std::string_view> usersNamesIn(std::string_view type) {
    std::vector<std::string_view> names;
    while (!type.empty()) {
        const std::string_view word = type.substr(0, type.find_first_of(" <>()[],*&-"));
        if (!word.empty() && !isEverybodysName(word)) {
            names.push_back(word.substr(0, word.find_last_not_of(':') + 1));
        }
        type.remove_prefix(std::max<std::size_t>(word.size(), 1));
    }
    return names;
}

void learnHostsNames() {
    const std::size_t seen = pluginLibraries().lock()->typesSeen;
    const std::vector<const CxxType*> types = registeredTypes(seen);
    const auto all = pluginLibraries().lock();
    for (const CxxType* type : types) {
        if (type->home.empty()) {
            for (const std::string_view name : usersNamesIn(type->fullName)) {
                all->hostsNames.emplace(name);
            }
        }
    }
    all->typesSeen = std::max(all->typesSeen, seen + types.size());
}

TypeHome homeOfPluginsType(const void* user, std::string_view type, bool isPrivateToFile) {
    if (!cameWithModule(user)) {
        return {};
    }
    learnHostsNames();
    const auto all = pluginLibraries().lock();
    const MappedLibrary& mapped = *all->find(user);
    if (isPrivateToFile) {
        const auto place = mapped.placeOf(user);
        return {mapped.library->path,
                place ? place->first : reinterpret_cast<std::uintptr_t>(user) - mapped.image.bias};
    }
    TypeHome home;
    for (const std::string_view name : usersNamesIn(type)) {
        const std::string& owner = all->ownerOf(name, *mapped.library);
        // Which name is whose goes into the type's identity too.
        home.detail = home.detail * 31 + std::hash<std::string>()(owner);
        home.library = home.library.empty() ? owner : home.library;
    }
    return home;
}

bool canSeePluginsType(const CxxType& type, const CxxType& base) {
    const auto all = pluginLibraries().lock();
    const auto user = all->byPath.find(type.home);
    return type.home == base.home ||
           (user != all->byPath.end() && user->second.linked.contains(base.home));
}

/// A key is known by the address that its variable had in the first version to use it.
const void* lastingKeyAt(const void* address) {
    const auto all = pluginLibraries().lock();
    const MappedLibrary* mapped = all->find(address);
    if (mapped == nullptr || !mapped->library->isModule) {
        return nullptr;
    }
    const auto place = mapped->placeOf(address);
    return place ? mapped->library->associationKeys.try_emplace(*place, address).first->second
                 : address;
}

bool isInAnyModule(const void* address) {
    const auto all = pluginLibraries().lock();
    const MappedLibrary* mapped = all->find(address);
    return mapped != nullptr && mapped->library->isModule;
}

}  // namespace

Arrival::Arrival(const std::string& module, const std::string& path, const ElfFile& file) {
    hooks.isUnloadable = isInAnyModule;
    hooks.homeOfType = homeOfPluginsType;
    hooks.canSeeType = canSeePluginsType;
    hooks.keyOfModule = lastingKeyAt;
    ExpectedLibrary coming{module, path, namedVariablesOf(file)};
    for (const Image& image : loadedImages()) {
        coming.before.insert(image.range.end);
    }
    const auto all = pluginLibraries().lock();
    all->settle();
    all->expected.push_back(std::move(coming));
}

Arrival::~Arrival() {
    const auto all = pluginLibraries().lock();
    if (!isFinished_) {
        for (const Image& image : all->expected.back().arrived) {
            all->byEnd.erase(image.range.end);
        }
    }
    all->expected.pop_back();
}

AddressRange Arrival::finish() {
    isFinished_ = true;
    const auto [path, arrived] = [] {
        const auto all = pluginLibraries().lock();
        all->settle();
        return std::pair(all->expected.back().path, all->expected.back().arrived);
    }();
    for (const Image& image : arrived) {
        if (image.path != path) {
            dlopen(image.path.c_str(), RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
        }
    }
    return findImage(path).value();
}

void forgetModuleLibrary(const std::string& module) {
    const auto all = pluginLibraries().lock();
    std::erase_if(all->byEnd,
                  [&](const auto& each) { return each.second.library->path == module; });
    all->byPath.erase(module);
}

bool cameWithModule(const void* address) {
    return pluginLibraries().lock()->find(address) != nullptr;
}

bool isLastingKey(const void* address) {
    const auto all = pluginLibraries().lock();
    const MappedLibrary* mapped = all->find(address);
    const auto place = mapped != nullptr ? mapped->placeOf(address) : std::nullopt;
    return place && mapped->library->associationKeys.contains(*place);
}

bool isInNamedVariable(const void* address) {
    const auto all = pluginLibraries().lock();
    const MappedLibrary* mapped = all->find(address);
    return mapped != nullptr && mapped->placeOf(address);
}

const void* counterpartOf(const void* address, AddressRange version) {
    const auto all = pluginLibraries().lock();
    const MappedLibrary& later = all->byEnd.at(version.end);
    const auto place = all->find(address)->placeOf(address);
    if (!place) {
        return nullptr;
    }
    const auto [name, offset] = *place;
    const auto found = std::ranges::find(later.variables, name, &NamedVariable::name);
    return found != later.variables.end() && offset < found->size
               ? reinterpret_cast<const void*>(later.image.bias + found->offset + offset)
               : nullptr;
}

}  // namespace miniobjc::runtime
