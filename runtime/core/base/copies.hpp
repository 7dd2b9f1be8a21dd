// Two copies of the runtime in one process would each have classes that the other cannot use.
#pragma once

#include <string>

#include <miniobjc/detail/visibility.hpp>

namespace miniobjc::runtime {

/// A sentence that says where they are, or "" if there is only one.
MINIOBJC_EXPORT std::string describeCopiesOfRuntime();

}  // namespace miniobjc::runtime
