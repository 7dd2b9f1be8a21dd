// Trace events in words.
#pragma once

#include <string>
#include <string_view>

#include <objc/runtime.h>

#include "core/base/trace.hpp"
#include "core/lifetime/isa.hpp"
#include "inspect/kind_names.hpp"
#include "inspect/object_names.hpp"

namespace miniobjc::runtime {

std::string_view policyName(objc_AssociationPolicy policy);

/// "cache of Dog: miss for speak"
std::string describe(const TraceEvent& event, ObjectNames& names);

/// Which way a RootDealloc event goes.
inline std::string_view deallocPath(const TraceEvent& event) noexcept {
    return std::bit_cast<isa_t>(event.number).isPlain() ? "fast" : "slow";
}

}  // namespace miniobjc::runtime
