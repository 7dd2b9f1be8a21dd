// A selector lasts for ever, so text that may be data must be looked up without becoming one.
#pragma once

#include "core/classes/selector.hpp"

namespace miniobjc::runtime {

/// Null if there is no selector of that name, and so no method.
MINIOBJC_EXPORT SEL findSelector(std::string_view name) noexcept;

}  // namespace miniobjc::runtime
