// What belongs to a module, and how it is taken away.
//
// A module owns whatever points into its address range. So we need no record of who was running
// when something was registered: we search the runtime's tables for such addresses.
#pragma once

#include <string>
#include <vector>

#include "core/base/address_range.hpp"

namespace miniobjc::runtime {

/// What is alive and needs the module, and is not the module's to end.
std::vector<std::string> listBlockers(AddressRange module);

/// There must be no blockers. Afterwards nothing in the runtime points into the module.
void undoRegistrations(AddressRange module);

}  // namespace miniobjc::runtime
