// Where the bytes of an instance come from: malloc, or the host's allocator, perhaps with a memory
// report looking on. The choice is two function pointers, so the usual case tests nothing: a call
// to malloc or free goes through a pointer in any case.
#pragma once

#include <atomic>
#include <cstddef>

#include <objc/objc.h>
#include <miniobjc/detail/visibility.hpp>

namespace miniobjc::runtime {

/// Null if there is no memory.
MINIOBJC_EXPORT extern std::atomic<void* (*)(std::size_t size, std::size_t alignment, Class cls)>
    allocateMemory;
extern std::atomic<void (*)(void* memory)> releaseMemory;

/// An instance that the runtime makes at start-up and never frees. It comes from malloc, is in no
/// report, and leaves the host free to choose an allocator.
MINIOBJC_EXPORT id createPermanentInstance(Class cls);

/// For an object in memory of a user's. If it is ever freed, that is by free(), as on Apple's
/// systems, and never by the host's allocator.
void noteForeignMemory(const void* memory);

struct MemoryWatcher {
    /// Its isa is still zero.
    void (*allocated)(id object, Class cls);
    /// Its teardown is over. Called only if its class is flagged as Watched.
    void (*retired)(id object) noexcept;
    /// True to keep the memory from being freed.
    bool (*keeps)(id object) noexcept;
};

/// There is no way to stop.
void watchMemory(const MemoryWatcher& watcher);
inline constinit std::atomic<const MemoryWatcher*> memoryWatcher{nullptr};

}  // namespace miniobjc::runtime
