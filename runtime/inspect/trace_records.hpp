// Parts of the runtime's state as JSON, in the format of docs/tracing.md.
#pragma once

#include <nlohmann/json.hpp>

#include <map>

#include "core/lifetime/associations.hpp"
#include "core/lifetime/side_table.hpp"
#include "inspect/fields.hpp"
#include "inspect/object_names.hpp"
#include "inspect/references.hpp"

namespace miniobjc::runtime {

using Json = nlohmann::ordered_json;

std::string hex(std::uintptr_t word);

/// All but its line, whose file the recorder has to number.
Json describeChange(const ThingChange& change);
/// Locking: the caller holds Runtime.
Json describeClass(Class cls, ObjectNames& names, bool withoutNewestMethod);
/// Locking: the caller holds the object's `table`, and Runtime.
Json describeState(id object, SideTable& table, const std::vector<AssociationEntry>& associations,
                   ObjectNames& names);
/// Those that lead to one of the `living`, which are names by disguised address.
Json describeReferences(const std::vector<HeldReference>& references,
                        const std::map<std::uintptr_t, std::string>& living);

}  // namespace miniobjc::runtime
