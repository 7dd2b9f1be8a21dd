// Values hung on an object from outside. They live in a separate table, so an object that has none
// pays one isa bit (has_assoc), and rootDealloc can skip the table altogether.
//
//     AssociationsManager --> AssociationsHashMap:  object --> ObjectAssociationMap
//     (one of 64 locks)                                        key --> ObjcAssociation
//                                                                      {policy, value}
//
// Locking: the caller of each function holds no lock.
#pragma once

#include <functional>
#include <vector>

#include <objc/runtime.h>
#include <miniobjc/detail/visibility.hpp>

#include "core/base/cleanup.hpp"

namespace miniobjc::runtime {

/// Teardown's step, which objc4-750 spells _object_remove_assocations. It releases the ordinary
/// values, then the system's, and starts again if any of them has added another.
void _object_remove_associations(id object, FirstException& thrown);

/// The value, retained under the lock whatever its policy, for the caller to release.
MINIOBJC_EXPORT id copyAssociatedObject(id object, const void* key);

/// Retains the value, unless the key has one already. Of two racing threads, one wins.
MINIOBJC_EXPORT void addSystemAssociation(id object, const void* key, id value);

struct AssociationEntry {
    id object;
    const void* key;
    id value;
    bool ownsValue;
};

MINIOBJC_EXPORT std::vector<AssociationEntry> associationsOf(id object);
bool hasAssociations(id object) noexcept;

/// Searches every object's associations. `isWanted` runs under a stripe's lock.
MINIOBJC_EXPORT std::vector<AssociationEntry> findAssociations(
    const std::function<bool(const AssociationEntry&)>& isWanted);

}  // namespace miniobjc::runtime
