// Autorelease pools.
#include <pthread.h>

#include <array>
#include <cstdio>
#include <stdexcept>

#include "core/lifetime/probe.hpp"
#include "support/catch.hpp"

using namespace test;

TEST_CASE("a pop releases newest first, across pages", "[POOL-1][POOL-2]") {
    const int objects = GENERATE(2, 509, 510, 1500);
    Log log;
    Log expected;
    void* token = objc_autoreleasePoolPush();
    CHECK(token != nullptr);
    for (int index = 0; index < objects; ++index) {
        objc_autorelease(newProbe(log, std::to_string(index)));
        expected.push_back(std::to_string(objects - 1 - index));
    }
    CHECK(log.empty());
    objc_autoreleasePoolPop(token);
    CHECK(log == expected);
}

TEST_CASE("repeats keep their place, and latecomers go with the same pop", "[POOL-2]") {
    Log log;
    {
        const Pool pool;
        id twice = objc_autorelease(newProbe(log, "twice"));
        objc_autorelease(
            newProbe(probeClass(), [&](id) { objc_autorelease(newProbe(log, "late")); }));
        objc_retainAutorelease(twice);
    }
    CHECK(log == Log{"late", "twice"});
}

TEST_CASE("a pop ends inner pools and spares outer ones", "[POOL-3][TRAP-10]") {
    Log log;
    const Pool outer;
    objc_autorelease(newProbe(log, "outer"));
    void* middle = objc_autoreleasePoolPush();
    objc_autorelease(newProbe(log, "middle"));
    void* inner = objc_autoreleasePoolPush();
    objc_autorelease(newProbe(log, "inner"));
    objc_autoreleasePoolPop(middle);
    CHECK(log == Log{"inner", "middle"});

    const Pool inTheSameSlot;
    for (void* stale : {middle, inner}) {
        const std::string message = fatalErrorFrom([&] { objc_autoreleasePoolPop(stale); });
        CHECK(contains(message, "Invalid or prematurely-freed autorelease pool"));
        CHECK(contains(message, "popped already"));
    }
}

TEST_CASE("a dealloc that pops the pool being popped is fatal", "[TRAP-10]") {
    const std::string message = fatalErrorFrom([] {
        const Pool outer;
        objc_autorelease(newProbe(probeClass(), [](id) { std::fputs("outer died", stderr); }));
        void* token = objc_autoreleasePoolPush();
        objc_autorelease(newProbe(probeClass(), [&](id) { objc_autoreleasePoolPop(token); }));
        objc_autoreleasePoolPop(token);
    });
    CHECK(contains(message, "popped already"));
    CHECK_FALSE(contains(message, "outer died"));
}

TEST_CASE("a foreign token is fatal, with the reason", "[TRAP-11]") {
    void* token = nullptr;
    std::thread([&] { token = objc_autoreleasePoolPush(); }).join();
    CHECK(contains(fatalErrorFrom([&] { objc_autoreleasePoolPop(token); }), "another thread"));
    CHECK(contains(fatalErrorFrom([] { objc_autoreleasePoolPop(nullptr); }), "not the token"));
}

TEST_CASE("a pop that a dealloc interrupts can be repeated", "[POOL-2]") {
    Log log;
    void* token = objc_autoreleasePoolPush();
    objc_autorelease(newProbe(log, "older"));
    id thrower = objc_autorelease(newProbe(probeClass(), [](id) { throw std::range_error("no"); }));
    CHECK_THROWS_AS(objc_autoreleasePoolPop(token), std::range_error);
    object_dispose(thrower);
    objc_autoreleasePoolPop(token);
    CHECK(log == Log{"older"});
}

TEST_CASE("thread exit silently drains all that is left", "[POOL-4][POOL-5][MYTH-14]") {
    Log log;
    pthread_key_t key{};
    const std::string output = stderrOf([&] {
        std::thread([&] {
            objc_autorelease(newProbe(log, "no pool"));
            objc_autoreleasePoolPop(objc_autoreleasePoolPush());
            objc_autoreleasePoolPush();
            objc_autorelease(
                newProbe(probeClass(), [&](id) { objc_autorelease(newProbe(log, "meanwhile")); }));
            pthread_key_create(&key, [](void* value) { objc_autorelease(static_cast<id>(value)); });
            pthread_setspecific(key, newProbe(log, "destructor"));
            log.emplace_back("exit");
        }).join();
    });
    pthread_key_delete(key);
    CHECK(output.empty());
    CHECK(std::erase(log, "destructor") == 1);  // Keys are destroyed in no set order.
    CHECK(log == Log{"exit", "meanwhile", "no pool"});
}

TEST_CASE("child: autorelease with no pool", "[.]") {
    // The variable keeps the object within a leak detector's sight.
    [[maybe_unused]] static volatile id kept =
        objc_autorelease(newProbe(probeClass(), [](id) { std::fputs("dealloc ran", stderr); }));
}

TEST_CASE("process exit drains nothing, and missing pools can be reported", "[POOL-4][POOL-5]") {
    const std::string child = "child: autorelease with no pool";
    const std::string quiet = outputOfFreshProcess(child);
    CHECK_FALSE(contains(quiet, "dealloc ran"));
    CHECK(contains(outputOfFreshProcess(child, {"OBJC_DEBUG_MISSING_POOLS=YES"}), "MISSING POOLS"));
}

TEST_CASE("a deallocating object does not enter a pool", "[POOL-6]") {
    Class cls = newClass("Reused");
    class_requireRawIsa_np(cls);
    Class chosen = GENERATE(false, true) ? cls : rootClass();
    alignas(16) std::array<id, 2> memory{};
    id object = objc_constructInstance(chosen, memory.data());
    {
        const Pool pool;
        REQUIRE(_objc_rootReleaseWasZero(object));
        CHECK(objc_autorelease(object) == object);
        objc_destructInstance(object);
        // A stale entry would release the next object at this address.
        objc_retain(objc_constructInstance(chosen, memory.data()));
    }
    CHECK(countOf(object) == 2);
    objc_destructInstance(object);
}

TEST_CASE("the halves of returning an object balance", "[POOL-7]") {
    const Owned object(rootClass());
    {
        const Pool pool;
        objc_retainAutoreleasedReturnValue(objc_autoreleaseReturnValue(objc_retain(object.get())));
        objc_unsafeClaimAutoreleasedReturnValue(objc_retainAutoreleaseReturnValue(object.get()));
    }
    CHECK(countOf(object.get()) == 2);
    objc_release(object.get());
}
