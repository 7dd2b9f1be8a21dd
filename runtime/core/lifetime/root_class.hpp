// NSObject, the root class. Its methods are thin: each hands over to a function of the runtime.
#pragma once

#include "core/cxx/builtin_class.hpp"

MINIOBJC_DECLARE_BUILTIN_CLASS(NSObject);

namespace miniobjc::runtime {

/// The methods that make a root class's instances countable and allocatable.
MINIOBJC_EXPORT void addLifetimeMethods(BuiltinClass& root);

/// Says that those are the very methods that objc_retain and its fellows stand in for. Any later
/// change to them takes that back.
MINIOBJC_EXPORT void allowShortcuts(Class root);

}  // namespace miniobjc::runtime
