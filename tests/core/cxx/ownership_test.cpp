#include <map>
#include <thread>
#include <unordered_set>

#include <objc/objc-sync.h>

#include "support/c_door.hpp"
#include "support/catch.hpp"
#include "support/cxx_door.hpp"

using namespace miniobjc;
using namespace test;

TEST_CASE("a Ref owns one reference", "[cxx][RC-1]") {
    Log log;
    Ref<Probe> first = makeProbe("probe", log);
    Ref<Object> second = first;
    CHECK(countOf(first) == 2);
    Ref<Probe> third = std::move(first);
    CHECK(countOf(third) == 2);
    CHECK(second == third);
    CHECK(std::unordered_set<Ref<Object>>{second, third}.size() == 1);
    CHECK(std::map<Ref<Object>, int>{{second, 1}, {make<Object>(), 2}}.at(third) == 1);

    second = nullptr;
    CHECK(log.empty());
    third.reset();
    CHECK(log == Log{"probe"});
}

TEST_CASE("inline counting hands over to the side table and back", "[cxx][RC-2][RC-3][threads]") {
    Log log;
    Ref<Probe> probe = makeProbe("probe", log);
    const auto churn = [&] {
        for (int round = 0; round < 20; ++round) {
            const std::vector<Ref<Probe>> owners(700, probe);
        }
    };
    std::thread other(churn);
    churn();
    other.join();
    CHECK(countOf(probe) == 1);
    probe = nullptr;
    CHECK(log == Log{"probe"});
}

TEST_CASE("a Ref uses a release that a category adds later", "[cxx][RC-10]") {
    const ClassHandle cls = newClass("LateRetain");
    int releases = 0;
    const Ref<Object> object = cls.make();
    extendClass(cls).swizzle(Selector<void()>("release"), [&](Object&, auto original) {
        ++releases;
        original();
    });
    static_cast<void>(Ref<Object>(object));
    CHECK(releases == 1);
}

TEST_CASE("a Weak is empty from the last release on", "[cxx][WEAK-10]") {
    Log log;
    Ref<Probe> probe = makeProbe("probe", log);
    std::vector<Weak<Probe>> weaks;
    for (int index = 0; index < 20; ++index) {  // Growing moves them.
        weaks.emplace_back(probe);              // NOLINT(performance-inefficient-vector-operation)
    }
    const Weak<Object> converted = weaks[3];
    weaks[0].reset();
    CHECK_FALSE(weaks[0].lock());
    CHECK(converted.lock() == probe);
    CHECK(countOf(probe) == 1);

    bool wasEmptyInDealloc = false;
    extendObject(probe).onDealloc(
        [&](Probe& self) { wasEmptyInDealloc = !converted.lock() && !Weak<Probe>(&self).lock(); });
    probe = nullptr;
    CHECK(wasEmptyInDealloc);
    CHECK_FALSE(weaks[19].lock());
}

TEST_CASE("cast checks the real class", "[cxx]") {
    struct Shape : Object {};
    struct Circle : Shape {};
    defineClass<Shape>("CastShape");
    defineClass<Circle, Shape>("CastCircle");
    const Ref<Object> circle = make<Circle>();
    const Ref<Object> shape = make<Shape>();
    extendObject(shape).method(Selector<bool(ClassHandle)>("isKindOfClass:"),
                               [](Object&, ClassHandle) { return true; });

    CHECK(cast<Circle>(circle) == circle);
    CHECK(cast<const Shape>(circle) == circle);
    CHECK_FALSE(cast<Circle>(shape));
    CHECK_FALSE(cast<Circle>(Ref<Object>()));
    CHECK_FALSE(isKindOf<Circle>(classOf<Circle>()));
}

TEST_CASE("a returned object follows Apple's naming rules", "[cxx][POOL-7]") {
    Log log;
    const auto create = [&](Object&) { return makeProbe("result", log); };
    const ClassBuilder<Object> cls = extendClass(newClass("Factory"));
    const Ref<Object> factory = cls.handle().make();
    const auto [name, isCallers] =
        GENERATE(std::pair{"thing", false}, std::pair{"newThing", true}, std::pair{"newer", false},
                 std::pair{"copyThing", true}, std::pair{"_mutableCopy2", true},
                 std::pair{"allocThing", true});
    cls.method(Selector<Ref<Probe>()>(name), create);

    SECTION("a Ref leaves nothing in a pool") {
        CHECK(countOf(send(factory, Selector<Ref<Probe>()>(name))) == 1);
    }
    SECTION("a plain pointer lives until its pool ends") {
        const AutoreleasePool pool;
        CHECK(send(factory, Selector<Probe*()>(name))->witness.name == "result");
        CHECK(log.empty());
    }
    SECTION("a C caller owns it only if the name says so") {
        id result = nil;
        {
            const AutoreleasePool pool;
            result = msg<id>(toId(factory), name);
            CHECK(log.empty());
        }
        CHECK(log.empty() == isCallers);
        objc_release(isCallers ? result : nil);
    }
    CHECK(log == Log{"result"});
}

TEST_CASE("an init method takes over its receiver", "[cxx]") {
    Log log;
    const Selector<Ref<Object>(bool)> initReplacing("initReplacing:");
    const ClassHandle cls =
        extendClass(newClass("Initialised"))
            .method(initReplacing,
                    [&](Object& self, bool replaces) {
                        return replaces ? makeProbe("stand-in", log) : Ref<Object>(&self);
                    })
            .onDealloc([&](Object&) { log.emplace_back("original"); });

    objc_release(msg<id>(objc_alloc(cls.get()), "initReplacing:", true));
    CHECK(log == Log{"original", "stand-in"});

    const Ref<Object> object = send(cls, Selector<Ref<Object>()>("alloc"));
    CHECK(send(object, initReplacing, false) == object);
    CHECK(countOf(object) == 1);
}

TEST_CASE("an autoreleased out-parameter outlives a send that returns a Ref", "[cxx]") {
    Log log;
    const Selector<Ref<Object>(id*)> attempt("attempt:");
    const ClassHandle cls =
        extendClass(newClass("Failing")).method(attempt, [&](Object&, id* error) {
            *error = objc_retainAutorelease(toId(makeProbe("error", log)));
            return nullptr;
        });
    const AutoreleasePool pool;
    id error = nil;
    send(cls.make(), attempt, &error);
    CHECK(log.empty());
}

TEST_CASE("Synchronized holds the object's lock for its scope", "[cxx][SYNC-1]") {
    const Ref<Object> object = make<Object>();
    int total = 0;
    const auto add = [&] {
        for (int step = 0; step < 1000; ++step) {
            const Synchronized lock(object);
            ++total;
        }
    };
    std::thread other(add);
    add();
    other.join();
    CHECK(total == 2000);
    CHECK(objc_sync_exit(toId(object)) == OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
}
