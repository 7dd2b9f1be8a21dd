// Arrays that hold nothing themselves, and stand for a to-many property of another object.
#pragma once

#include <miniobjc/ref.hpp>

#include "observing/key.hpp"

namespace miniobjc::runtime {

/// countOf<Key>, and either objectIn<Key>AtIndex: or <key>AtIndexes:.
bool hasIndexedGetters(Class cls, Key key);

/// Reads through those.
Ref<Object> makeArrayProxy(id object, Key key);

}  // namespace miniobjc::runtime
