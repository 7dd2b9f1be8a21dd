// Values hung on an object from outside. They live in a separate table, so an object that has none
// pays one isa bit (has_assoc), and rootDealloc can skip the table altogether.
//
//     AssociationsManager --> AssociationsHashMap:  object --> ObjectAssociationMap
//     (one of 64 locks)                                        key --> ObjcAssociation
//                                                                      {policy, value}
#pragma once

#include <functional>
#include <vector>

#include <objc/runtime.h>
#include <miniobjc/detail/visibility.hpp>

#include "lifetime/strong_reference.hpp"

namespace miniobjc::runtime {

/// The value, retained under the lock whatever its policy, for the caller to release.
MINIOBJC_EXPORT id copyAssociatedObject(id object, const void* key);

/// Like objc_setAssociatedObject, but leaves a value that is there. Of two racing threads, one
/// wins.
void addAssociationIfAbsent(id object, const void* key, id value, objc_AssociationPolicy policy);

struct AssociationEntry {
    id object;
    const void* key;
    id value;
    bool ownsValue;
};

/// Searches every object's associations. `isWanted` runs under a stripe's lock.
std::vector<AssociationEntry> findAssociations(
    const std::function<bool(const AssociationEntry&)>& isWanted);

bool hasAssociations(id object) noexcept;

/// Adds the values that the object owns.
void listAssociatedReferences(id object, StrongReferences& found);

/// Teardown's step: releases the ordinary values, then the system's, and starts again if any of
/// them has added another. Locking: the caller holds no lock.
void _object_remove_associations(id object);

}  // namespace miniobjc::runtime
