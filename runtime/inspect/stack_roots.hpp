// Where a thread may keep the user's objects: its stack, and its `thread_local` variables.
#pragma once

#include <sys/types.h>

#include <vector>

#include "core/base/address_range.hpp"
#include "inspect/call_stack.hpp"
#include "inspect/field_reader.hpp"
#include "inspect/source_map.hpp"

namespace miniobjc::runtime {

/// The part of a stack that the user's functions have. Those of the library are full of stale
/// words.
std::vector<AddressRange> framesOfUsers(const CallStack& stack, SourceMap& sources);

/// Each thread's `thread_local` variables in the user's files.
std::vector<AddressRange> threadLocalsOfUsers(SourceMap& sources);

// Another thread can be given an object with no event, as a lambda's capture or through a future.
// These two give where it may be. They give nothing for a thread that the library has started.

/// `latest` is its stack at its latest event. Nothing while it runs: its stack pointer is not known
/// then, and below that lie the recorder's words for every object.
AddressRange stackSince(const CallStack& latest, pid_t thread, SourceMap& sources);
AddressRange stackWithoutEvents(pid_t thread, const FieldReader& reader, SourceMap& sources);

}  // namespace miniobjc::runtime
