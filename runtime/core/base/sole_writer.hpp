#pragma once

#include <miniobjc/detail/sole_writer.hpp>

namespace miniobjc::runtime {

/// Afterwards the class is this thread's or every thread's, so an atomic write to the isa of one of
/// its instances is safe. It takes no lock and allocates nothing.
[[gnu::cold]] MINIOBJC_EXPORT void becomeWriter(detail::IsaWriter& writer) noexcept;

}  // namespace miniobjc::runtime
