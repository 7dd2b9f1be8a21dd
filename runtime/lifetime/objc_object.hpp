// An object is an isa word, and then whatever its class adds.
#pragma once

#include <atomic>
#include <cstdint>

#include <objc/objc.h>

#include "lifetime/isa.hpp"
#include "lifetime/tagged_pointer.hpp"

/// These functions need an object in memory: never nil, never a tagged pointer. The `root` ones are
/// what NSObject's methods do, and look for no override.
struct objc_object {
    std::atomic<isa_t> isa;

    Class getIsa() const noexcept { return isa.load().cls(); }

    // retain_release.cpp
    /// False, with nothing changed, if the object is deallocating.
    bool rootTryRetain();
    id rootRetain();
    /// True if that was the last reference. The object is then marked as deallocating.
    bool rootReleaseWasZero() noexcept;
    void rootRelease();
    std::uintptr_t rootRetainCount() noexcept;
    bool rootIsDeallocating() noexcept;

    // change_class.cpp
    /// Returns the former isa. Checks nothing.
    isa_t changeIsa(Class cls);

    // teardown.cpp
    void rootDealloc();
    void clearDeallocating() noexcept;

private:
    bool retainUsingSideTable();
    bool releaseUsingSideTable() noexcept;
};

namespace miniobjc::runtime {

/// object_getClass, inline.
inline Class realClass(id object) noexcept {
    if (isTaggedPointer(object)) [[unlikely]] {
        return classOfTaggedPointer(object);
    }
    return object != nullptr ? object->getIsa() : nullptr;
}

}  // namespace miniobjc::runtime
