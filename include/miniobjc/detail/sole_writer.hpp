// The inline half of counting without atomics. runtime/core/base/sole_writer.cpp explains it all.
#pragma once

#include <sys/single_threaded.h>

#include <miniobjc/detail/layout.hpp>

// ThreadSanitizer cannot see into assembly, and so would miss the order that a count gives.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define MINIOBJC_HAS_UNLOCKED_STEPS
#ifdef __has_feature
#if __has_feature(thread_sanitizer)
#undef MINIOBJC_HAS_UNLOCKED_STEPS
#endif
#endif
#endif

namespace miniobjc::detail {

/// Who may write the isa words of a class's instances: one of these two, or a WriterThread.
using IsaWriter = std::atomic<std::uintptr_t>;
constexpr std::uintptr_t noThreadYet = 2;
constexpr std::uintptr_t anyThread = 4;

constexpr std::size_t isaWriterOffset = 40;  // In a class_rw_t.

inline IsaWriter& isaWriterIn(std::uintptr_t classBits) noexcept {
    return *reinterpret_cast<IsaWriter*>((classBits & isaClassMask) + isaWriterOffset);
}

struct alignas(64) WriterThread {
    std::atomic<const IsaWriter*> writing{nullptr};  // Its flag: the class that it is busy with.
    std::atomic<bool> isTaken{false};
};

/// Null until the thread has had a class to itself.
extern "C" MINIOBJC_EXPORT __thread WriterThread* miniobjc_writerThread
    __attribute__((tls_model("initial-exec")));

/// Runs `write` if the class is this thread's, and keeps it so meanwhile. False if it is not, or if
/// `write` says so.
template <class Write>
[[gnu::always_inline]] inline bool asSoleWriter(const IsaWriter& writer, Write write) noexcept {
    WriterThread* self = miniobjc_writerThread;
    const auto name = reinterpret_cast<std::uintptr_t>(self);
    // The flag is up already if we are a signal handler that has interrupted a count.
    if (writer.load() != name || self->writing.load() != nullptr) [[unlikely]] {
        return false;
    }
    self->writing.store(&writer, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);  // Pairs with membarrier.
    const bool isDone = __builtin_expect(writer.load() == name, true) && write();
    self->writing.store(nullptr, std::memory_order_release);  // Pairs with the one who waits.
    return isDone;
}

/// Adds isaCountOne or its negative. It is one instruction, so that a signal handler's own
/// counts are not lost; false if those have left no room for ours.
[[gnu::always_inline]] inline bool addAlone(std::atomic<std::uintptr_t>& word,
                                            std::uintptr_t change) noexcept {
    bool hasCarried = false;
#ifdef MINIOBJC_HAS_UNLOCKED_STEPS
    asm volatile("add{q %2, %0| %0, %2}"
                 : "+m"(word), "=@ccc"(hasCarried)
                 : "r"(change)
                 : "memory");
#else
    std::uintptr_t former = word.load(std::memory_order_relaxed);
    if (__libc_single_threaded != 0) {
        word.store(former + change, std::memory_order_relaxed);
    } else {
        former = word.fetch_add(change, std::memory_order_release);
    }
    hasCarried = former + change < former;
#endif
    if (hasCarried != (change != isaCountOne)) [[unlikely]] {
        word -= change;
        return false;
    }
    return true;
}

/// A compare-and-swap with no lock on the bus.
inline bool replaceAlone(std::atomic<std::uintptr_t>& word, std::uintptr_t seen,
                         std::uintptr_t next) noexcept {
#ifdef MINIOBJC_HAS_UNLOCKED_STEPS
    bool isReplaced = false;
    asm volatile("cmpxchg{q %3, %0| %0, %3}"
                 : "+m"(word), "=@ccz"(isReplaced), "+a"(seen)
                 : "r"(next)
                 : "memory");
    return isReplaced;
#else
    return word.compare_exchange_weak(seen, next);
#endif
}

}  // namespace miniobjc::detail
