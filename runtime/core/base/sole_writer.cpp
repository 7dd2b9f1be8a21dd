// Counting without atomics. Nothing else depends on this file: skip it, and read every change to an
// isa word as a compare-and-swap.
//
// A locked instruction costs several times as much as the rest of a retain, and most classes are
// only ever used by one thread. So a class belongs to the first thread that writes the isa of one
// of its instances, and that thread needs no lock prefix. When a second thread comes, the class is
// handed over to everybody, for good:
//
//     noThreadYet  -->  a thread  -->  that thread, leaving  -->  anyThread
//
//     the sole writer (asSoleWriter)         a second thread (handOver)
//     1. raises its flag                     1. marks the class as leaving
//     2. checks that it has the class        2. calls membarrier
//     3. writes the isa                      3. waits until that flag is down
//     4. lowers its flag                     4. marks the class as anyThread's
//
// Each side stores and then loads, so each would need a fence for one of them to be sure of seeing
// the other. membarrier is that fence for both: it runs one on every CPU that has a thread of ours.
// So the writer either sees the mark, or has its flag seen. tests/core/base/sole_writer.pml is this
// protocol for a model checker.
#include "core/base/sole_writer.hpp"

#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <thread>

#include "core/base/process.hpp"
#include "core/startup.hpp"

__thread miniobjc::detail::WriterThread* miniobjc::detail::miniobjc_writerThread = nullptr;

namespace miniobjc::runtime {
namespace {

using detail::anyThread, detail::IsaWriter, detail::miniobjc_writerThread, detail::WriterThread;

constexpr std::uintptr_t leaving = 1;  // Added to a WriterThread's address.

/// They outlast their threads, so a flag can always be read. A new thread takes over the record,
/// and with it the classes, of one that has ended. Any further threads use atomics.
constinit std::array<WriterThread, 256> writerThreads{};
constinit pthread_key_t threadExit{};
constinit std::atomic<bool> hasMembarrier{false};

bool membarrier(int command) noexcept {
    return syscall(SYS_membarrier, command, 0, 0) == 0;
}

std::uintptr_t nameOfThisThread() noexcept {
    for (WriterThread& record : writerThreads) {
        if (miniobjc_writerThread != nullptr || !hasMembarrier) {
            break;
        }
        if (!record.isTaken && !record.isTaken.exchange(true)) {
            miniobjc_writerThread = &record;
            pthread_setspecific(threadExit, &record);
        }
    }
    return reinterpret_cast<std::uintptr_t>(miniobjc_writerThread);
}

void fenceAllThreads() noexcept {
    if (!membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED)) {
        // A sandbox has closed since the start. Time does as well: no store stays in a CPU's buffer
        // past that CPU's next timer interrupt.
        hasMembarrier = false;
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
}

/// A third thread that finds the class leaving takes the same steps, rather than wait for the
/// second. So it does not matter if that one is stopped, or is left behind by a fork.
void handOver(IsaWriter& writer, WriterThread& former) noexcept {
    fenceAllThreads();
    while (former.writing == &writer) {
        std::this_thread::sleep_for(std::chrono::microseconds(1));
    }
    writer = anyThread;
}

void freeRecordsOfOtherThreads() {
    for (WriterThread& record : writerThreads) {
        if (&record != miniobjc_writerThread && record.isTaken) {
            record.writing = nullptr;
            record.isTaken = false;
        }
    }
}

}  // namespace

void allowSoleWriters() {
    threadExit = makeThreadExitKey(
        [](void*) { std::exchange(miniobjc_writerThread, nullptr)->isTaken = false; });
    onFork(nullptr, nullptr, freeRecordsOfOtherThreads);
    hasMembarrier = !isOptionSet("MINIOBJC_ATOMIC_COUNTS") &&
                    membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED);
}

void becomeWriter(IsaWriter& writer) noexcept {
    const int callersError = errno;
    const std::uintptr_t self = nameOfThisThread();
    // Our own writes cannot race with each other, so a class that is leaving us is still ours.
    for (std::uintptr_t seen = writer; seen != anyThread && (seen & ~leaving) != self;) {
        if (seen == detail::noThreadYet) {
            writer.compare_exchange_strong(seen, self != 0 && hasMembarrier ? self : anyThread);
        } else if (writer.compare_exchange_strong(seen, seen | leaving)) {
            handOver(writer, *reinterpret_cast<WriterThread*>(seen & ~leaving));
        }
        seen = writer;
    }
    errno = callersError;
}

}  // namespace miniobjc::runtime
