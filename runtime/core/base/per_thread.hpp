#pragma once

#include <utility>

#include "core/base/process.hpp"

namespace miniobjc::runtime {

template <class T>
inline constinit thread_local T* perThreadInstance = nullptr;

template <class T>
[[gnu::noinline]] T& makePerThread() {
    static const pthread_key_t key =
        makeThreadExitKey([](void*) { delete std::exchange(perThreadInstance<T>, nullptr); });
    perThreadInstance<T> = new T();
    pthread_setspecific(key, perThreadInstance<T>);
    return *perThreadInstance<T>;
}

/// This thread's own T. Unlike a thread_local object, it is still there for a static destructor,
/// and comes back if it is used again while the thread exits.
template <class T>
T& perThread() {
    return perThreadInstance<T> != nullptr ? *perThreadInstance<T> : makePerThread<T>();
}

}  // namespace miniobjc::runtime
