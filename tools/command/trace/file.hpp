// Reading a recorded trace. docs/tracing.md has the format.
#pragma once

#include <nlohmann/json.hpp>

#include <string_view>
#include <vector>

namespace miniobjc::command {

using Record = nlohmann::json;
using Records = std::vector<Record>;

constexpr std::size_t maxTraceSize = std::size_t{512} << 20;

/// Every field that we know has its right type in the result. A file that ends in mid-line gives
/// what is whole, and then a "truncated" record. Anything else that is wrong is refused.
Records readTrace(std::string_view bytes);

/// Puts what the program printed between the events, where it was printed.
void insertOutput(Records& records, std::string_view printed);

}  // namespace miniobjc::command
