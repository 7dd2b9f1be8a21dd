// The isa word, and the retain count that lives in it and in the side table.
#include <climits>

#include "core/lifetime/probe.hpp"
#include "support/catch.hpp"

using namespace test;

namespace {

constexpr std::uintptr_t hasAssoc = 1U << 1;
constexpr std::uintptr_t weaklyReferenced = 1ULL << 53;
constexpr std::uintptr_t deallocating = 1ULL << 54;
constexpr std::uintptr_t hasSideCount = 1ULL << 55;
constexpr int countShift = 56;
#ifdef __aarch64__
constexpr std::uintptr_t magic = 0x001d'0000'0000'0001;
#else
constexpr std::uintptr_t magic = 0x001d'8000'0000'0001;
#endif

std::uintptr_t isaOf(id object) {
    return *reinterpret_cast<std::uintptr_t*>(object);
}

std::uintptr_t freshIsa(Class cls) {
    return magic | reinterpret_cast<std::uintptr_t>(cls);
}

Log calls;

void logCounting(Class cls) {
    addMethod(cls, "retain", "@@:", [](id self, SEL) {
        calls.emplace_back("retain");
        return _objc_rootRetain(self);
    });
    addMethod(cls, "release", "v@:", [](id self, SEL) {
        calls.emplace_back("release");
        _objc_rootRelease(self);
    });
    addMethod(cls, "autorelease", "@@:", [](id self, SEL) {
        calls.emplace_back("autorelease");
        return _objc_rootAutorelease(self);
    });
    calls.clear();
}

}  // namespace

TEST_CASE("a new isa is the magic and the class", "[ISA-1][ISA-4][ISA-5][ISA-10][ISA-12]") {
    const Owned object(probeClass());
    CHECK(isaOf(object.get()) == freshIsa(probeClass()));
    CHECK(countOf(object.get()) == 1);
}

TEST_CASE("has_assoc is set on the instance and never cleared", "[ISA-2][ASSOC-9][MYTH-3]") {
    const Owned host(probeClass());
    const Owned sibling(probeClass());
    objc_setAssociatedObject(host.get(), nullptr, nil, OBJC_ASSOCIATION_RETAIN);
    CHECK(isaOf(host.get()) == freshIsa(probeClass()));

    objc_setAssociatedObject(host.get(), nullptr, sibling.get(), OBJC_ASSOCIATION_ASSIGN);
    objc_removeAssociatedObjects(host.get());
    CHECK(isaOf(host.get()) == (freshIsa(probeClass()) | hasAssoc));
    CHECK(isaOf(sibling.get()) == freshIsa(probeClass()));
}

TEST_CASE("weakly_referenced is never cleared", "[ISA-6]") {
    const Owned object(probeClass());
    id weak = nil;
    objc_initWeak(&weak, object.get());
    objc_destroyWeak(&weak);
    CHECK(isaOf(object.get()) == (freshIsa(probeClass()) | weaklyReferenced));
}

TEST_CASE("the last release marks the isa before dealloc", "[ISA-7][RC-4][DEALLOC-1]") {
    std::uintptr_t seen = 0;
    objc_release(newProbe(probeClass(), [&](id self) { seen = isaOf(self); }));
    CHECK(seen == (freshIsa(probeClass()) | deallocating));
}

TEST_CASE("a raw isa is inherited, and stays a plain class pointer", "[ISA-1][ISA-11]") {
    Class cls = newClass("RawChild", probeClass(Isa::Raw));
    const Owned object(cls);
    id weak = nil;
    objc_initWeak(&weak, object.get());
    giveTo(object.get(), &weak, objc_alloc(rootClass()));
    objc_retain(object.get());
    CHECK(isaOf(object.get()) == reinterpret_cast<std::uintptr_t>(cls));
    CHECK(countOf(object.get()) == 2);
    objc_release(object.get());
    objc_destroyWeak(&weak);
}

TEST_CASE("class objects have a raw isa and ignore counting", "[ISA-13][RC-11]") {
    id cls = asId(newClass("Eternal"));
    {
        const Pool pool;
        CHECK(objc_retain(cls) == cls);
        CHECK(objc_autorelease(cls) == cls);
        releaseTimes(cls, 3);
    }
    CHECK(countOf(cls) == ULONG_MAX);
    CHECK(isaOf(cls) == reinterpret_cast<std::uintptr_t>(object_getClass(cls)));
}

TEST_CASE("half the count spills and half comes back", "[ISA-8][ISA-9][RC-2][RC-3][MYTH-11]") {
    const Owned owner(probeClass());
    id object = owner.get();
    const auto spilled = [](std::uintptr_t extra) {
        return freshIsa(probeClass()) | hasSideCount | extra << countShift;
    };
    retainTimes(object, 255);
    CHECK(isaOf(object) == (freshIsa(probeClass()) | 255ULL << countShift));
    objc_retain(object);
    CHECK(isaOf(object) == spilled(128));
    retainTimes(object, 128);
    CHECK(isaOf(object) == spilled(128));
    CHECK(countOf(object) == 385);
    releaseTimes(object, 256);
    CHECK(isaOf(object) == spilled(0));
    objc_release(object);
    CHECK(isaOf(object) == spilled(127));
    releaseTimes(object, 127);
    CHECK(isaOf(object) == spilled(0));
}

TEST_CASE("the count is exact all the way up and down", "[RC-1][RC-4][RC-5][ISA-11]") {
    Log log;
    id object = newProbe(log, "dead", GENERATE(Isa::Packed, Isa::Raw));
    std::uintptr_t expected = 1;
    while (expected < 1000 && countOf(object) == expected && _objc_rootTryRetain(object)) {
        ++expected;
    }
    REQUIRE(expected == 1000);
    for (; expected > 1 && countOf(object) == expected; --expected) {
        objc_release(object);
    }
    REQUIRE(expected == 1);
    CHECK(log.empty());
    objc_release(object);
    CHECK(log == Log{"dead"});
}

TEST_CASE("nothing saves a deallocating object", "[RC-5][RC-6][RC-7][TRAP-4]") {
    const int spill = GENERATE(0, 300);
    int deaths = 0;
    id object = newProbe(probeClass(GENERATE(Isa::Packed, Isa::Raw)), [&](id self) {
        ++deaths;
        CHECK_FALSE(_objc_rootTryRetain(self));
        CHECK(objc_retain(self) == self);
        CHECK(stderrOf([&] { releaseTimes(self, 3); }).empty());
        retainTimes(self, 300);
        CHECK(countOf(self) == 0);
    });
    id weak = nil;
    objc_initWeak(&weak, object);
    retainTimes(object, spill);
    releaseTimes(object, spill + 1);
    CHECK(deaths == 1);
    CHECK(weak == nil);
}

TEST_CASE("a class's own counting methods are called, however late they come", "[RC-9][RC-10]") {
    Class parent = newClass("Counted");
    const Owned object(newClass("CountedChild", parent));
    objc_release(objc_retain(object.get()));
    logCounting(parent);
    {
        const Pool pool;
        objc_retainAutorelease(object.get());
    }
    CHECK(calls == Log{"retain", "autorelease", "release"});
}

TEST_CASE("a root class of one's own is sent its counting messages", "[RC-10]") {
    Class root = newClass("OwnRoot", Nil);
    addMethod(metaclassOf(root), "initialize", "v@:", [](id, SEL) {});
    logCounting(root);
    id object = class_createInstance(root, 0);
    objc_release(objc_retain(object));
    CHECK(calls == Log{"retain", "release"});
    object_dispose(object);
}

TEST_CASE("a first retain runs +initialize, which may add overrides", "[RC-10]") {
    Class cls = newClass("Lazy");
    addMethod(metaclassOf(cls), "initialize", "v@:", [](Class self, SEL) { logCounting(self); });
    calls.clear();
    id object = class_createInstance(cls, 0);
    objc_retain(object);
    CHECK(calls == Log{"retain"});
    releaseTimes(object, 2);
}

TEST_CASE("objc_alloc honours a late allocWithZone:", "[RC-10]") {
    Class cls = newClass("Allocating");
    objc_release(objc_alloc(cls));
    addMethod(metaclassOf(cls), "allocWithZone:", "@@:^v",
              [](id self, SEL, void*) { return self; });
    CHECK(objc_alloc(cls) == asId(cls));
}

TEST_CASE("counting nil does nothing", "[RC-9]") {
    objc_release(nil);
    CHECK(objc_retain(nil) == nil);
    CHECK(objc_autorelease(nil) == nil);
}

TEST_CASE("objc_storeStrong retains, stores, then releases", "[RC-12]") {
    Class cls = newClass("Stored");
    const Owned next(cls);
    id seenByOld = nil;
    id variable = nil;
    variable = newProbe(probeClass(), [&](id) { seenByOld = variable; });
    logCounting(cls);
    objc_storeStrong(&variable, next.get());
    objc_storeStrong(&variable, next.get());
    CHECK(seenByOld == next.get());
    CHECK(calls == Log{"retain"});
    objc_storeStrong(&variable, nil);
    CHECK(countOf(next.get()) == 1);
}

TEST_CASE("no count is lost while threads cross the side-table boundary", "[RC-2][RC-3][race]") {
    const Owned object(probeClass(GENERATE(Isa::Packed, Isa::Raw)));
    const auto swing = [&] {
        for (int round = 0; round < 30; ++round) {
            retainTimes(object.get(), 300);
            releaseTimes(object.get(), 300);
        }
    };
    race(swing, swing);
    CHECK(countOf(object.get()) == 1);
}

TEST_CASE("one of two racing releases deallocates, and sees both writes", "[RC-4][race]") {
    Class cls = probeClass(GENERATE(Isa::Packed, Isa::Raw));
    int sum = 0;
    for (int round = 0; round < 20; ++round) {
        int first = 0;
        int second = 0;
        id object = objc_retain(newProbe(cls, [&](id) { sum += first + second; }));
        const auto writeAndRelease = [&](int& variable) {
            variable = 1;
            objc_release(object);
        };
        race([&] { writeAndRelease(first); }, [&] { writeAndRelease(second); });
    }
    CHECK(sum == 40);
}
