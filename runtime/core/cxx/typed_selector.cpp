#include "core/cxx/typed_selector.hpp"

#include <boost/container/deque.hpp>

#include <mutex>
#include <vector>

#include "core/classes/objc_class.hpp"
#include "core/classes/selector.hpp"
#include "core/cxx/signature.hpp"

namespace miniobjc {
namespace {

using detail::TypedSelector;

struct TypedSelectorTable {
    /// Neighbours here get neighbouring cache buckets, so in large blocks they seldom collide.
    boost::container::deque<TypedSelector, void,
                            boost::container::deque_options_t<boost::container::block_size<1024>>>
        all;
    runtime::HashMap<SEL, std::vector<const TypedSelector*>> bySelector;
};

TypedSelectorTable& table() {
    runtime::runtimeLock.assertHeld();
    static auto& table = *new TypedSelectorTable;
    return table;
}

}  // namespace

constinit const TypedSelector detail::unresolvedSelector{};

std::span<const TypedSelector* const> runtime::typedSelectorsOf(SEL selector) noexcept {
    const auto* keys = table().bySelector.find(selector);
    return keys != nullptr ? *keys : std::span<const TypedSelector* const>();
}

SEL runtime::selectorOfKey(const void* key) noexcept {
    for (const TypedSelector& typed : table().all) {
        if (&typed == key) {
            return typed.selector;
        }
    }
    return static_cast<SEL>(const_cast<void*>(key));
}

std::string_view detail::internName(std::string_view name) {
    return runtime::nameOf(runtime::internSelector(name));
}

const TypedSelector& detail::resolve(const SelectorSlot& slot, const SignatureInfo& signature) {
    if (const TypedSelector* key = slot.key; key != &unresolvedSelector) {
        return *key;
    }
    const TypedSelector wanted{runtime::internSelector(slot.name),
                               &runtime::internSignature(signature)};
    const std::lock_guard guard(runtime::runtimeLock);
    std::vector<const TypedSelector*>& keys = table().bySelector[wanted.selector];
    for (const TypedSelector* key : keys) {
        if (key->signature == wanted.signature) {
            return *(slot.key = key);
        }
    }
    keys.reserve(keys.size() + 1);  // So that no key is stored and then not listed.
    return *(slot.key = keys.emplace_back(&table().all.emplace_back(wanted)));
}

}  // namespace miniobjc
