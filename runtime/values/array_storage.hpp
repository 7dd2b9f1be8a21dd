// What array.cpp asks of the private classes that hold an array's elements.
#pragma once

#include "values/collection.hpp"

namespace miniobjc::runtime {

void installArrayStorage();

/// +allocWithZone: of NSArray, and so of every array class.
id allocateArray(Class self, SEL cmd, void* zone);

/// Null for a subclass of the user's.
const Snapshot* storedElements(id array) noexcept;

// These three change many elements in one pass, and so only those of an __NSArrayM. For any other
// array they do nothing, and give false. The ranges and the ascending indexes have been checked.
bool replaceStored(id array, NSRange range, Ids added);
bool insertStored(id array, const std::vector<NSUInteger>& indexes, Ids added);
bool removeStored(id array, const std::vector<NSUInteger>& indexes);

}  // namespace miniobjc::runtime
