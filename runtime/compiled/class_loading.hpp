// From clang's descriptions to the runtime's own classes, categories and protocols.
//
// Locking: the caller of each function holds Runtime.
#pragma once

#include "compiled/metadata.hpp"
#include "core/classes/objc_class.hpp"

namespace miniobjc::runtime {

inline const class_ro_t& roOfUnloaded(Class cls) noexcept {
    return *reinterpret_cast<const class_ro_t*>(cls->bits.bits.load());
}

/// One of the lists of a class_ro_t.
template <class Entry>
const compiled::List<Entry>* listOf(const void* list) noexcept {
    return static_cast<const compiled::List<Entry>*>(list);
}

/// Protocols are unique by name: the first to be loaded serves all images.
Protocol* loadProtocol(const compiled::Protocol& protocol);

/// Makes `cls` a real class where it lies, beneath `superclass`, which is one already.
void loadClass(Class cls, Class superclass);
/// What it then still needs: the methods, properties and protocols of its @implementation.
compiled::Category ownMembersOf(Class cls);

void attachCategory(const compiled::Category& category, Class cls);
/// For a class that nothing has used yet. See realizeIfNeeded.
void attachWhenRealized(compiled::Category category, Class cls);
void realizeClass(Class eitherSide) noexcept;

/// "-[Dog speak]", as the source has it. Empty if `function` is not a compiled method.
std::string nameOfCompiledMethod(const void* function);

}  // namespace miniobjc::runtime
