#include "reliability/fault_injection.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <thread>

#include <objc/objc-internal.h>

#include "support/catch.hpp"
#include "support/checks.hpp"

namespace test {
namespace {

enum class Fault { None, OneAllocation, EveryLaterAllocation, UserCode };

struct UserException {};

/// In memory that the child shares with its parent.
struct Run {
    Fault fault = Fault::None;
    long turn = 0;
    bool isArmed = false;
    long allocations = 0;
    long userCalls = 0;
    long blocksKept = 0;
};

Run* run = nullptr;  // Null in the parent.

bool allocationFails() {
    if (run == nullptr || !run->isArmed) {
        return false;
    }
    const long number = ++run->allocations;
    return (run->fault == Fault::OneAllocation && number == run->turn) ||
           (run->fault == Fault::EveryLaterAllocation && number >= run->turn);
}

/// Method caches come from calloc, and a second try may grow one. That is no leak, so such blocks
/// are set apart. A class comes from calloc too, but would not leak without its other parts.
std::array<void*, 512> uncounted{};

bool replaceUncounted(void* from, void* to) {
    auto* const found = std::find(uncounted.begin(), uncounted.end(), from);
    if (found != uncounted.end()) {
        *found = to;
    }
    return found != uncounted.end();
}

template <class Allocate>
void* allocateOrFail(const Allocate& allocate, bool isCounted = true) {
    if (allocationFails()) {
        errno = ENOMEM;
        return nullptr;
    }
    void* block = allocate();
    if (run != nullptr && block != nullptr && (isCounted || !replaceUncounted(nullptr, block))) {
        ++run->blocksKept;
    }
    return block;
}

struct Outcome : Run, ChildResult {};

Outcome runWith(Fault fault, long turn, const std::function<void()>& scenario) {
    static void* const shared =
        mmap(nullptr, sizeof(Run), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    Run* const record = new (shared) Run{fault, turn};
    const ChildResult child = runInChild([&] {
        mallopt(M_PERTURB, 0xa5);  // Spoils freed memory, so that a use of it shows.
        _objc_setBadAllocHandler([](Class) -> id { throw std::bad_alloc(); });  // Else it is fatal.
        run = record;
        std::thread(scenario).join();  // A thread's exit frees its spare pages and tallies.
    });
    return {*record, child};
}

}  // namespace

void userCode() {
    if (run->isArmed && ++run->userCalls == run->turn && run->fault == Fault::UserCode) {
        throw UserException();
    }
}

void expect(bool isKept, const char* promise) {
    if (!isKept) {
        std::fprintf(stderr, "broken promise: %s\n", promise);
        std::_Exit(1);
    }
}

bool attemptOnce(const std::function<void()>& operation) {
    bool succeeded = false;
    run->isArmed = true;
    try {
        operation();
        succeeded = true;
    } catch (const std::bad_alloc&) {
        expect(run->fault != Fault::None && run->fault != Fault::UserCode, "memory was not short");
    } catch (const UserException&) {
        expect(run->fault == Fault::UserCode, "only userCode throws that");
    }
    run->isArmed = false;
    return succeeded;
}

void attempt(const std::function<void()>& operation, const std::function<bool()>& isUntouched) {
    if (!attemptOnce(operation)) {
        expect(isUntouched(), "an operation that fails changes nothing");
        operation();  // It needs the same locks again, and a lock that is taken twice is fatal.
    }
}

void survivesEveryFault(const std::function<void()>& scenario, std::string_view fatalLine) {
    const Outcome clean = runWith(Fault::None, 0, scenario);
    {
        INFO("with no fault: " << clean.output);
        REQUIRE(clean.status == 0);
        REQUIRE(clean.allocations + clean.userCalls > 0);
    }
    bool wasFatal = false;
    const auto tryEach = [&](Fault fault, long turns, const char* what) {
        for (long turn = 1; turn <= turns; ++turn) {
            const Outcome faulty = runWith(fault, turn, scenario);
            INFO(what << ' ' << turn << " of " << turns << ": " << faulty.output);
            if (!fatalLine.empty() && contains(faulty.output, fatalLine)) {
                wasFatal = true;
                CHECK(WTERMSIG(faulty.status) == SIGABRT);
            } else {
                REQUIRE(faulty.status == 0);
                REQUIRE(faulty.blocksKept <= clean.blocksKept);
            }
        }
    };
    tryEach(Fault::OneAllocation, clean.allocations, "failing allocation");
    tryEach(Fault::EveryLaterAllocation, clean.allocations, "failing from allocation");
    tryEach(Fault::UserCode, clean.userCalls, "throwing from call");
    CHECK(wasFatal == !fatalLine.empty());
}

}  // namespace test

// These take the place of the C library's, in every library. operator new calls them too.
// The parameters have its names.
extern "C" {

void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t nmemb, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);
void* __libc_realloc(void* ptr, std::size_t size);
void __libc_free(void* ptr);

void* malloc(std::size_t size) noexcept {
    return test::allocateOrFail([&] { return __libc_malloc(size); });
}

void* calloc(std::size_t nmemb, std::size_t size) noexcept {
    return test::allocateOrFail([&] { return __libc_calloc(nmemb, size); }, false);
}

void* realloc(void* ptr, std::size_t size) noexcept {
    if (ptr == nullptr) {
        return malloc(size);
    }
    return test::allocationFails() ? nullptr : __libc_realloc(ptr, size);
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
    return test::allocateOrFail([&] { return __libc_memalign(alignment, size); });
}

void free(void* ptr) noexcept {
    if (test::run != nullptr && ptr != nullptr && !test::replaceUncounted(ptr, nullptr)) {
        --test::run->blocksKept;
    }
    __libc_free(ptr);
}
}
