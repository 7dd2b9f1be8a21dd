// Key-value coding: properties by name. Each of these sends Apple's message, so overrides count.
#pragma once

#include <string_view>

#include <objc/objc-arc.h>
#include <miniobjc/scopes.hpp>

#include "coding/key.hpp"
#include "core/messaging/lookup.hpp"
#include "values/collection.hpp"

namespace miniobjc::runtime {

/// Sends a message that returns an object, and owns the result without leaving it in a pool.
template <class... Arguments>
Ref<Object> sendForObject(id receiver, SEL selector, Arguments... arguments) {
    const AutoreleasePool pool;
    return retained(sendMessage<id>(receiver, selector, arguments...));
}

inline Ref<Object> valueForKey(id object, const Key& key) {
    return sendForObject(object, "valueForKey:"_sel, toId(String(nameOf(key))));
}

inline Ref<Object> nilAsNull(Ref<Object> object) {
    return object ? std::move(object) : null();
}

/// NSObject's own valueForKey: and valueForKeyPath:.
id getValue(id self, id name);
id getValueAtPath(id self, id path);

/// Whether the class answers for keys in a way of its own, as a dictionary does.
bool hasKeysOfItsOwn(Class cls);
/// Whether valueForKeyPath: is sure to do no more than call a getter: not even swizzled.
bool hasOriginalCoding(Class cls);

[[noreturn]] void refuseUndefinedKey(id object, Class cls, const Key& key,
                                     std::string_view operation);

void addCodingToCollections();

}  // namespace miniobjc::runtime
