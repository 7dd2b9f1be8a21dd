// Arrays and sets that hold nothing themselves, and stand for a to-many property of another object.
#pragma once

#include <miniobjc/ref.hpp>

#include "coding/accessor.hpp"
#include "coding/key_value_coding.hpp"

namespace miniobjc::runtime {

/// countOf<Key>, and either objectIn<Key>AtIndex: or <key>AtIndexes:.
bool hasIndexedGetters(Class cls, const Key& key);
/// Reads through those.
Ref<Object> makeArrayProxy(id object, const Key& key);

/// countOf<Key>, enumeratorOf<Key> and memberOf<Key>:.
bool hasSetGetters(Class cls, const Key& key);
/// Reads through those.
Ref<Object> makeSetProxy(id object, const Key& key);

void installArrayProxies();
void installSetProxies();

/// A mutable proxy's last resort. If the key has only an ivar, and that holds a `Mutable`, it is
/// edited in place. Otherwise a copy is edited, and then set.
template <class Mutable, class EditCollection>
void editStored(id owner, const Key& key, const EditCollection& edit) {
    const Accessor setter = findSetter(realClass(owner), key);
    if (setter.ivar != nullptr && setter.type().isObject()) {
        if (const Mutable stored = Mutable::from(setter.read(owner, key))) {
            return edit(stored);
        }
    }
    const Mutable copy(elementsOf(toId(valueForKey(owner, key))));
    edit(copy);
    sendMessage(owner, "setValue:forKey:"_sel, toId(copy), toId(String(nameOf(key))));
}

}  // namespace miniobjc::runtime
