#pragma once

#include <utility>

#include "base/startup.hpp"

namespace miniobjc::runtime {

/// This thread's own T. Unlike a thread_local object, it is still there for a static destructor,
/// and comes back if it is used again while the thread exits.
template <class T>
T& perThread() {
    static constinit thread_local T* instance = nullptr;
    if (instance == nullptr) [[unlikely]] {
        static const pthread_key_t key =
            makeThreadExitKey([](void*) { delete std::exchange(instance, nullptr); });
        instance = new T();
        pthread_setspecific(key, instance);
    }
    return *instance;
}

}  // namespace miniobjc::runtime
