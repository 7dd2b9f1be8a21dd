// The locks of @synchronized, and the functions behind synthesised accessors.
#include <array>
#include <stdexcept>

#include <objc/objc-sync.h>

#include "core/lifetime/probe.hpp"
#include "support/catch.hpp"

using namespace test;

namespace {

constexpr std::ptrdiff_t offset = 8;

Class holderClass() {
    Class cls = beginClass("Holder");
    class_addIvar(cls, "value", sizeof(id), 3, "@");
    objc_registerClassPair(cls);
    return cls;
}

id stored(id holder) {
    return objc_getProperty(holder, nullptr, offset, NO);
}

using Pair = std::array<long, 2>;

}  // namespace

TEST_CASE("a sync lock is recursive and belongs to one thread", "[SYNC-1][SYNC-2]") {
    const Owned instance(rootClass());
    for (id object :
         {instance.get(), asId(rootClass()), static_cast<id>(_objc_makeTaggedPointer(1, 9))}) {
        CHECK(objc_sync_exit(object) == -1);
        CHECK(objc_sync_enter(object) == 0);
        CHECK(objc_sync_enter(object) == 0);
        CHECK(countOf(instance.get()) == 1);
        int fromOutside = 0;
        std::thread([&] { fromOutside = objc_sync_exit(object); }).join();
        CHECK(fromOutside == OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
        CHECK(objc_sync_exit(object) == 0);
        CHECK(objc_sync_exit(object) == 0);
        CHECK(objc_sync_exit(object) == -1);
    }
    CHECK(objc_sync_exit(nil) == 0);
    CHECK(objc_sync_enter(nil) == 0);
}

TEST_CASE("different objects never share a sync lock", "[SYNC-1]") {
    const Owned held(rootClass());
    int successes = 0;
    objc_sync_enter(held.get());
    std::thread([&] {
        for (std::uintptr_t payload = 0; payload < 500; ++payload) {
            id other = static_cast<id>(_objc_makeTaggedPointer(1, payload));
            successes += objc_sync_enter(other) == 0 && objc_sync_exit(other) == 0 ? 1 : 0;
        }
    }).join();
    objc_sync_exit(held.get());
    CHECK(successes == 500);
}

TEST_CASE("a sync lock keeps other threads out", "[SYNC-1][race]") {
    const Owned object(rootClass());
    int total = 0;
    const auto add = [&] {
        for (int round = 0; round < 2000; ++round) {
            objc_sync_enter(object.get());
            ++total;
            objc_sync_exit(object.get());
        }
    };
    race(add, add);
    CHECK(total == 4000);
}

TEST_CASE("a setter retains, and only the atomic getter does", "[ACC-1][ACC-2]") {
    const auto set = GENERATE(false, true) ? objc_setProperty_atomic : objc_setProperty_nonatomic;
    const Owned holder(holderClass());
    id seenByOld = holder.get();
    id value = newProbe(probeClass(), [&](id) {
        seenByOld = objc_getProperty(holder.get(), nullptr, offset, YES);
    });
    set(holder.get(), nullptr, value, offset);
    objc_release(value);
    set(holder.get(), nullptr, value, offset);
    CHECK(stored(holder.get()) == value);
    CHECK(countOf(value) == 1);
    {
        const Pool pool;
        CHECK(objc_getProperty(holder.get(), nullptr, offset, YES) == value);
        CHECK(countOf(value) == 2);
    }
    set(holder.get(), nullptr, nil, offset);
    CHECK(seenByOld == nil);
}

TEST_CASE("a copying setter always copies, with a nil zone", "[ACC-2][ACC-3]") {
    static Log log;
    log.clear();
    Class cls = newClass("Copied");
    for (const char* name : {"copyWithZone:", "mutableCopyWithZone:"}) {
        addMethod(cls, name, "@@:^v", [](id self, SEL selector, void* zone) {
            log.emplace_back(zone == nullptr ? sel_getName(selector) : "a zone");
            return objc_retain(self);
        });
    }
    const Owned holder(holderClass());
    const Owned value(cls);
    objc_setProperty_atomic_copy(holder.get(), nullptr, value.get(), offset);
    objc_setProperty_nonatomic_copy(holder.get(), nullptr, value.get(), offset);
    objc_setProperty(holder.get(), nullptr, offset, value.get(), YES, 2);
    CHECK(log == Log{"copyWithZone:", "copyWithZone:", "mutableCopyWithZone:"});
    CHECK(countOf(value.get()) == 2);
    objc_setProperty_atomic_copy(holder.get(), nullptr, nil, offset);
    CHECK(countOf(value.get()) == 1);
}

TEST_CASE("the property at offset 0 is the class", "[ACC-3]") {
    const Owned object(rootClass());
    id cls = asId(newClass("Other"));
    objc_setProperty(object.get(), nullptr, 0, cls, YES, 0);
    CHECK(asId(object_getClass(object.get())) == cls);
    CHECK(objc_getProperty(object.get(), nullptr, 0, YES) == cls);
}

TEST_CASE("a retain that re-enters an atomic getter is fatal, not a hang", "[TRAP-3]") {
    static id holder = nil;
    const Owned owner(holderClass());
    holder = owner.get();
    Class cls = newClass("Reentrant");
    const Owned value(cls);
    objc_setProperty_atomic(holder, nullptr, value.get(), offset);
    addMethod(cls, "retain",
              "@@:", [](id, SEL) { return objc_getProperty(holder, nullptr, offset, YES); });
    CHECK(contains(fatalErrorFrom([&] { objc_retain(value.get()); }), "deadlock"));
    objc_setProperty_atomic(holder, nullptr, nil, offset);
}

TEST_CASE("an atomic getter never gives a value that a setter has released", "[ACC-1][race]") {
    const Owned holder(holderClass());
    CHECK(getterSeesOnlyLiveValues(
        [&](id value) { objc_setProperty_atomic(holder.get(), nullptr, value, offset); },
        [&] { return objc_getProperty(holder.get(), nullptr, offset, YES); }));
}

TEST_CASE("an atomic copy is never seen half done", "[ACC-4][race]") {
    const bool isCxx = GENERATE(false, true);
    const auto copy = [&](Pair& destination, const Pair& source) {
        if (isCxx) {
            objc_copyCppObjectAtomic(&destination, &source, [](void* to, const void* from) {
                *static_cast<Pair*>(to) = *static_cast<const Pair*>(from);
            });
        } else {
            objc_copyStruct(&destination, &source, sizeof(Pair), YES, NO);
        }
    };
    Pair shared{};
    int torn = 0;
    race(
        [&] {
            for (long round = 1; round <= 2000; ++round) {
                copy(shared, {round, round});
            }
        },
        [&] {
            for (int round = 0; round < 2000; ++round) {
                Pair seen{};
                copy(seen, shared);
                torn += seen[0] != seen[1] ? 1 : 0;
            }
        });
    CHECK(torn == 0);
    CHECK(shared == Pair{2000, 2000});
}

TEST_CASE("a C++ copy may use the other locks of its address, and may throw", "[ACC-4]") {
    Pair pair{};
    const auto copy = [](void* destination, const void* source) {
        objc_copyStruct(destination, source, sizeof(Pair), YES, NO);
        objc_getProperty(reinterpret_cast<id>(static_cast<char*>(destination) - offset), nullptr,
                         offset, YES);
        throw std::range_error("copy");
    };
    CHECK_THROWS_AS(objc_copyCppObjectAtomic(&pair, &pair, copy), std::range_error);
    CHECK_THROWS_AS(objc_copyCppObjectAtomic(&pair, &pair, copy), std::range_error);
}
