// Objective-C's @autoreleasepool and @synchronized, as C++ scopes.
#pragma once

#include <miniobjc/ref.hpp>

namespace miniobjc {

/// Releases, when it ends, what was autoreleased on this thread meanwhile. A send that returns a
/// Ref leaves nothing behind and needs none; one that returns a plain pointer to a new object does.
class AutoreleasePool {
public:
    AutoreleasePool() : token_(detail::c::pushPool()) {}
    AutoreleasePool(const AutoreleasePool&) = delete;
    AutoreleasePool& operator=(const AutoreleasePool&) = delete;
    ~AutoreleasePool() { detail::c::popPool(token_); }

private:
    void* token_;
};

/// Holds an object's own recursive lock, and keeps the object alive meanwhile.
class Synchronized {
public:
    template <Receiver T>
    explicit Synchronized(T&& object) : object_(cast<Object>(object)) {
        detail::c::syncEnter(toId(object_));
    }
    Synchronized(const Synchronized&) = delete;
    Synchronized& operator=(const Synchronized&) = delete;
    ~Synchronized() { detail::c::syncExit(toId(object_)); }

private:
    Ref<Object> object_;
};

}  // namespace miniobjc
