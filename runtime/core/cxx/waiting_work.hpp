// Static initialisers run in no useful order, so a subclass or a category may be registered before
// its class. What was asked for then waits here.
#pragma once

#include <functional>

#include <objc/objc.h>

#include "core/base/address_range.hpp"
#include "core/cxx/cxx_type.hpp"

namespace miniobjc::runtime {

struct Waiting {
    const detail::TypeRecord* awaited;
    const void* origin;
    /// Gets the class of `awaited`. If it is dropped instead, it gets null, to clean up.
    std::function<void(Class)> work;
    bool isCategory = false;                      // Then the class's own methods go first.
    const detail::TypeRecord* defines = nullptr;  // The type that it will give a class to.
};

void waitForClass(Waiting item);

/// Does, in order, all the work whose class has come. Locking: the caller holds no lock.
void doReadyWork();

/// For a type that had no class a moment ago: gives the class, or refuses.
Class requireClassOf(const CxxType& type);

MINIOBJC_EXPORT void dropWaitingWork(AddressRange module);

}  // namespace miniobjc::runtime
