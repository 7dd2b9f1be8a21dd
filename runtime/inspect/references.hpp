// The objects that an object refers to, for the cycle report and the ownership view.
#pragma once

#include <string>
#include <vector>

#include "core/classes/objc_class.hpp"
#include "inspect/fields.hpp"

namespace miniobjc::runtime {

struct HeldReference {
    std::string label;  // Follows the owner's name in a path: ".child", ".slots[2].owner".
    id target;          // Never nil. It is only an address: look it up, and never read it.
    Hold hold;
};

/// What an ivar's own declaration says. Without ARC, that is nothing.
Hold holdOf(Ownership ownership) noexcept;
/// For each property that the ivar backs, the letters of its attributes: "T&NV".
std::vector<std::string> attributesBehind(const objc_ivar& ivar, const class_rw_t& data);

/// Those in ivars, associations and collections, and inside structs and containers. It sends no
/// message and retains nothing. An object that is being destroyed has none.
/// Locking: takes Associations, and then Runtime.
std::vector<HeldReference> referencesOf(id object);

/// Whether the next function may find any. Locking: takes Runtime.
bool hasGettersOfObjects(id object);
/// The strong references that only a getter of a property or a field can show. It calls those.
/// Locking: the caller holds no lock, and owns `object`.
std::vector<HeldReference> referencesBehindGetters(id object);

}  // namespace miniobjc::runtime
