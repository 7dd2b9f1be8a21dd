// The dictionary that an observer is sent. There is one for every call, so as on Apple's systems it
// is a class of its own with five slots, and no hash table.
#pragma once

#include <miniobjc/observe.hpp>

namespace miniobjc::runtime {

/// A side that is there but nil appears as NSNull.
Ref<Object> makeChangeDictionary(Change change, bool hasBefore, bool hasAfter);

}  // namespace miniobjc::runtime
