// Reading the value that an observer is to be given.
#pragma once

#include <optional>

#include "coding/accessor.hpp"
#include "observing/registration.hpp"

namespace miniobjc::runtime {

/// The value at a registration's path at one moment: an object, or else a typed closure's own T.
struct Reading {
    Ref<Object> object;
    std::optional<ValueBuffer> value;
    bool hasFailed = false;  // The error handler has been told why.
};

/// Whether it is for a closure that wants whole values of one type.
inline bool isTyped(const Registration& registration) noexcept {
    const detail::Listener* listener = registration.listener.get();
    return listener != nullptr &&
           (listener->valueType != nullptr || listener->objectType != nullptr);
}

/// With `indexes`, only those elements of the value. The caller holds a Registration::Use.
void readObserved(const Registration& registration, id root, const IndexSet& indexes,
                  Reading& reading);

/// The object or box that `key` leads to, in which `nextKey` is to be read. It looks into optionals
/// and variants. Nil where the path is broken.
Ref<Object> readLink(id object, const Key& key, const Key& nextKey);

/// Whether the key has a getter whose result cannot be boxed, such as a pointer or a packed struct.
/// Its value then reads as nil, since observing it must not make its setter fail.
bool hasUnboxableGetter(Class cls, const Key& key);
/// The getter that a typed closure reads, which needs no box. Empty if there is none.
Accessor findUnboxedGetter(Class cls, const Key& key);

/// Refuses unless `type`, that of a key of `cls`, is the T that a typed `listener` wants.
void requireType(const detail::Listener& listener, const ValueType& type, Class cls,
                 const Key& key);
bool acceptsType(const detail::Listener& listener, const ValueType& type);
std::string nameOfWantedType(const detail::Listener& listener);
/// The same for an object that a listener with an `objectType` is about to be given.
void requireClass(const detail::Listener& listener, id value, std::string_view keyPath);

}  // namespace miniobjc::runtime
