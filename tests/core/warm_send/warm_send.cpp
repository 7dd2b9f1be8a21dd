// A warm send allocates nothing and takes no lock. This is a program of its own because it replaces
// malloc and reaches for the runtime's lock.
#include <atomic>
#include <cstdio>
#include <mutex>

#include <miniobjc/miniobjc.hpp>

#include "core/classes/objc_class.hpp"
#include "core/messaging/lookup.hpp"

using namespace miniobjc;

namespace {

std::atomic<long> allocations{0};

struct Counter : Object {
    int total = 0;
};

}  // namespace

#ifdef COUNTS_ALLOCATIONS  // A sanitizer has a malloc of its own.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" void* __libc_malloc(std::size_t size);
extern "C" void* __libc_calloc(std::size_t count, std::size_t size);
// NOLINTEND(bugprone-reserved-identifier)

extern "C" void* malloc(std::size_t size) noexcept {
    ++allocations;
    return __libc_malloc(size);
}

extern "C" void* calloc(std::size_t nmemb, std::size_t size) noexcept {
    ++allocations;
    return __libc_calloc(nmemb, size);
}
#endif

int main() {
    static constinit Selector<void(int)> add{"add:"};
    static constinit Selector<void()> addStep{"addStep"};
    defineClass<Counter>("Counter")
        .method(add, [](Counter& self, int amount) { self.total += amount; })
        .method(addStep, [step = 100](Counter& self) { self.total += step; });
    const Ref<Counter> counter = make<Counter>();
    SEL untyped = add.get();
    const auto sendAll = [&] {
        send(counter, add, 1);
        send(counter, addStep);
        runtime::sendMessage(toId(counter), untyped, 10);
    };
    sendAll();
    sendAll();  // A cache that grows starts empty.

    // The lock is not recursive: if a send took it, the runtime would abort.
    const std::lock_guard guard(runtime::runtimeLock);
    const long before = allocations;
    sendAll();
    const long made = allocations - before;
    std::printf("allocations: %ld before, %ld by warm sends\n", before, made);
#ifdef COUNTS_ALLOCATIONS
    if (before == 0) {
        return 1;  // The count itself is broken.
    }
#endif
    return made == 0 && counter->total == 333 ? 0 : 1;
}
