// The objects that an object refers to, for the cycle report and the ownership view.
#pragma once

#include <string>
#include <vector>

#include <objc/objc.h>

namespace miniobjc::runtime {

enum class Strength { Strong, Weak, Unretained };

struct HeldReference {
    std::string label;  // Follows the owner's name in a path: ".child", ".slots[2].owner".
    id target;          // Never nil. It is only an address: look it up, and never read it.
    Strength strength;
};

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
