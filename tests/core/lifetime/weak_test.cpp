// Weak references, for packed and raw isas alike.
#include <stdexcept>
#include <vector>

#include "core/lifetime/probe.hpp"
#include "support/catch.hpp"

using namespace test;

TEST_CASE("weak variables follow an object and do not own it",
          "[WEAK-1][WEAK-2][WEAK-4][WEAK-5][WEAK-6][WEAK-7][WEAK-8][WEAK-13]") {
    Class cls = probeClass(GENERATE(Isa::Packed, Isa::Raw));
    id object = objc_alloc(cls);
    const Owned other(cls);
    id weak = other.get();  // Init ignores what was there.
    id second = other.get();
    CHECK(objc_initWeak(&weak, object) == object);
    CHECK(countOf(object) == 1);

    SECTION("loads retain") {
        {
            const Pool pool;
            CHECK(objc_loadWeakRetained(&weak) == object);
            CHECK(objc_loadWeak(&weak) == object);
            CHECK(countOf(object) == 3);
        }
        CHECK(countOf(object) == 2);
        releaseTimes(object, 2);
        CHECK(weak == nil);
    }
    SECTION("a load may spill the count") {
        retainTimes(object, 255);
        CHECK(objc_loadWeakRetained(&weak) == object);
        CHECK(countOf(object) == 257);
        releaseTimes(object, 257);
    }
    SECTION("a store forgets the old object") {
        CHECK(objc_storeWeak(&weak, other.get()) == other.get());
        CHECK(stderrOf([&] { objc_release(object); }).empty());
        CHECK(peekWeak(&weak) == other.get());
        CHECK(objc_storeWeak(&weak, nil) == nil);
    }
    SECTION("storing the same object keeps the variable registered") {
        objc_storeWeak(&weak, object);
        objc_release(object);
        CHECK(weak == nil);
    }
    SECTION("a destroyed variable is left alone") {
        objc_destroyWeak(&weak);
        objc_release(object);
        CHECK(weak == object);
    }
    SECTION("a copy is zeroed too") {
        objc_copyWeak(&second, &weak);
        CHECK((second == object && weak == object));
        objc_release(object);
        CHECK((second == nil && weak == nil));
    }
    SECTION("a move hands the registration over") {
        objc_moveWeak(&second, &weak);
        CHECK((second == object && weak == nil));
        weak = object;
        objc_release(object);
        CHECK((second == nil && weak == object));
    }
    SECTION("any number are zeroed") {
        std::vector<id> many(500);
        for (id& variable : many) {
            objc_initWeak(&variable, object);
        }
        objc_release(object);
        CHECK(many == std::vector<id>(500));
    }
}

TEST_CASE("a deallocating object cannot be loaded or stored",
          "[WEAK-3][WEAK-4][WEAK-7][WEAK-8][WEAK-9][WEAK-10][TRAP-6][MYTH-9]") {
    Class cls = probeClass(GENERATE(Isa::Packed, Isa::Raw));
    id weak = nil;
    id moved = nil;
    id object = newProbe(cls, [&](id self) {
        CHECK(objc_loadWeakRetained(&weak) == nil);
        CHECK(weak == self);
        id late = self;
        CHECK(objc_initWeakOrNil(&late, self) == nil);
        CHECK(objc_storeWeakOrNil(&late, self) == nil);
        CHECK(late == nil);
        late = self;
        objc_copyWeak(&late, &weak);
        CHECK(late == nil);
        for (const auto store : {objc_initWeak, objc_storeWeak}) {
            const std::string message = fatalErrorFrom([&] { store(&late, self); });
            CHECK(contains(message, "Cannot form weak reference to instance (0x"));
            CHECK(contains(message, class_getName(cls)));
        }
        objc_moveWeak(&moved, &weak);
        CHECK(moved == self);
    });
    objc_initWeak(&weak, object);
    objc_release(object);
    CHECK((weak == nil && moved == nil));
}

TEST_CASE("a class with its own counting is asked about weak references", "[WEAK-11][TRAP-3]") {
    static id weak = nil;
    Class cls = newClass("Choosy");
    const Owned object(cls);
    objc_initWeak(&weak, object.get());
    id second = nil;

    SECTION("it may refuse a store") {
        addMethod(cls, "allowsWeakReference", "B@:", [](id, SEL) { return false; });
        CHECK(objc_initWeakOrNil(&second, object.get()) == nil);
        CHECK(contains(fatalErrorFrom([&] { objc_initWeak(&second, object.get()); }),
                       "Cannot form weak reference"));
    }
    SECTION("it may refuse a load") {
        addMethod(cls, "retainWeakReference", "B@:", [](id, SEL) { return false; });
        CHECK(objc_loadWeakRetained(&weak) == nil);
    }
    SECTION("its exception leaves no lock held") {
        addMethod(cls, "allowsWeakReference",
                  "B@:", [](id, SEL) -> bool { throw std::range_error("no"); });
        CHECK_THROWS_AS(objc_storeWeak(&second, object.get()), std::range_error);
        CHECK(second == nil);
        CHECK(peekWeak(&weak) == object.get());
    }
    SECTION("calling back in is fatal, not a hang") {
        addMethod(cls, "retainWeakReference",
                  "B@:", [](id, SEL) { return peekWeak(&weak) != nil; });
        CHECK(contains(fatalErrorFrom([] { peekWeak(&weak); }), "deadlock"));
    }
}

TEST_CASE("a root class without the weak methods gives nil", "[WEAK-11]") {
    Class root = newClass("Bare", Nil);
    addMethod(metaclassOf(root), "initialize", "v@:", [](id, SEL) {});
    id object = class_createInstance(root, 0);
    id weak = object;
    CHECK(objc_initWeak(&weak, object) == nil);
    CHECK(weak == nil);
    object_dispose(object);
}

TEST_CASE("a weak store runs +initialize first, outside the locks", "[WEAK-13]") {
    static id toClass = nil;
    Class cls = newClass("Lazy");
    addMethod(metaclassOf(cls), "initialize",
              "v@:", [](id self, SEL) { objc_initWeak(&toClass, self); });
    id object = class_createInstance(cls, 0);
    id weak = nil;
    objc_initWeak(&weak, object);
    CHECK(toClass == asId(cls));
    objc_release(object);
    objc_release(asId(cls));
    CHECK(peekWeak(&toClass) == asId(cls));
    objc_destroyWeak(&toClass);
}

TEST_CASE("a weak variable is zeroed when its class object is disposed of", "[WEAK-13]") {
    Class cls = newClass("Passing");
    id weak = nil;
    objc_initWeak(&weak, asId(cls));
    objc_disposeClassPair(cls);
    CHECK(weak == nil);
}

TEST_CASE("weak variables that were written by hand are reported", "[TRAP-7][TRAP-8]") {
    id object = objc_alloc(rootClass());
    id weak = nil;
    objc_initWeak(&weak, object);
    id byteCopy = weak;
    CHECK(contains(stderrOf([&] { objc_destroyWeak(&byteCopy); }), "unknown __weak variable"));
    weak = asId(rootClass());
    CHECK(contains(stderrOf([&] { objc_release(object); }), "instead of"));
    CHECK(weak == asId(rootClass()));
    CHECK(byteCopy == object);
}

TEST_CASE("a load that races the last release gives nil or a live object", "[WEAK-12][race]") {
    constexpr int rounds = 2000;
    Class cls = probeClass(GENERATE(Isa::Packed, Isa::Raw));
    std::atomic<int> deaths{0};
    std::atomic<int> deadLoads{0};
    id weak = nil;
    const auto storeReleaseAndLoad = [&] {
        for (int round = 0; round < rounds; ++round) {
            id object = newProbe(cls, [&](id) { ++deaths; });
            objc_storeWeak(&weak, object);
            objc_release(object);
            id loaded = objc_loadWeakRetained(&weak);
            deadLoads += _objc_rootIsDeallocating(loaded) ? 1 : 0;
            objc_release(loaded);
        }
    };
    race(storeReleaseAndLoad, storeReleaseAndLoad);
    CHECK(deadLoads == 0);
    CHECK(deaths == 2 * rounds);
    CHECK(weak == nil);
}
