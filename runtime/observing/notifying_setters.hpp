// The methods of a notifying class.
#pragma once

#include "observing/observed_class.hpp"

namespace miniobjc::runtime {

/// Null if a method of that shape cannot notify: it returns something, or takes a pointer.
IMP notifyingImp(const Override& entry);

}  // namespace miniobjc::runtime
