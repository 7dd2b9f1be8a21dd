// The methods of a notifying class.
#pragma once

#include "observing/observed_class.hpp"

/// Serves any signature. See any_setter.cpp.
extern "C" [[gnu::visibility("hidden")]] void miniobjc_setAnyValueAndNotify();

namespace miniobjc::runtime {

/// All but its `imp`. Nothing if the method only has the name of a mutator.
/// Locking: the caller holds Runtime.
std::optional<Override> describeOverride(Method method, const Key& key, const Mutator* mutator);

/// One of the 18, or else the one for any signature. It takes no lock.
IMP notifyingImp(const Override& entry);
/// The same, or a quicker one that the C++ compiler has written. Locking: the caller holds no lock.
IMP quickestNotifyingImp(const Override& entry);

}  // namespace miniobjc::runtime
