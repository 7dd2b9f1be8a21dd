#include "classes/selector.hpp"

#include <memory_resource>

#include <objc/runtime.h>

#include "base/hash_map.hpp"
#include "base/lock.hpp"

namespace miniobjc::runtime {
namespace {

struct SelectorTable {
    // Names are packed at multiples of 16, the size of a cache bucket, so that selectors registered
    // together fall into neighbouring buckets rather than into the same one.
    std::pmr::monotonic_buffer_resource storage{std::pmr::new_delete_resource()};
    HashMap<std::string_view, SEL> byName;
};

Guarded<SelectorTable>& selectors() {
    static auto& table = *new Guarded<SelectorTable>;
    return table;
}

/// A name is in a family if it starts with the family's word: `copyItems`, but not `copyright`.
bool isInFamily(SEL selector, std::string_view family) noexcept {
    const char* name = nameOf(selector);
    while (*name == '_') {
        ++name;
    }
    for (const char letter : family) {
        if (*name++ != letter) {
            return false;
        }
    }
    return *name < 'a' || *name > 'z';
}

}  // namespace

SEL internSelector(std::string_view name) {
    const auto table = selectors().lock();
    if (const SEL* known = table->byName.find(name)) {
        return *known;
    }
    auto entry = std::make_unique<decltype(table->byName)::Entry>();
    auto* copy = static_cast<char*>(table->storage.allocate(name.size() + 1, 16));
    copy[name.copy(copy, name.size())] = '\0';
    entry->key = {copy, name.size()};
    return table->byName.insert(std::move(entry)) = reinterpret_cast<SEL>(copy);
}

bool returnsRetained(SEL selector) noexcept {
    return isInFamily(selector, "alloc") || isInFamily(selector, "copy") ||
           isInFamily(selector, "mutableCopy") || isInFamily(selector, "new") ||
           consumesReceiver(selector);
}

bool consumesReceiver(SEL selector) noexcept {
    return isInFamily(selector, "init");
}

}  // namespace miniobjc::runtime

using namespace miniobjc::runtime;

SEL sel_registerName(const char* name) {
    return name != nullptr ? internSelector(name) : nullptr;
}

SEL sel_getUid(const char* name) {
    return sel_registerName(name);
}

const char* sel_getName(SEL selector) {
    return selector != nullptr ? nameOf(selector) : "<null selector>";
}

BOOL sel_isMapped(SEL selector) {
    if (selector == nullptr) {
        return NO;
    }
    const auto table = selectors().lock();
    const SEL* known = table->byName.find(nameOf(selector));
    return known != nullptr && *known == selector;
}

BOOL sel_isEqual(SEL first, SEL second) {
    return first == second;
}
