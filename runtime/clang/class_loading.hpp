// From clang's descriptions to the runtime's own classes, categories and protocols.
//
// Locking: the caller of each function holds Runtime.
#pragma once

#include "clang/metadata.hpp"
#include "classes/objc_class.hpp"

namespace miniobjc::runtime {

inline const compiled::ClassDescription& descriptionOf(Class unloaded) noexcept {
    return *reinterpret_cast<const compiled::ClassDescription*>(unloaded->data);
}

/// Protocols are unique by name: the first to be loaded serves all images.
Protocol* loadProtocol(const compiled::Protocol& protocol);

/// Makes `cls` a real class where it lies, beneath `superclass`, which is one already.
void loadClass(Class cls, Class superclass);

void attachCategory(const compiled::Category& category, Class cls);

}  // namespace miniobjc::runtime
