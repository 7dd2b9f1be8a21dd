// Resolvers, caches and +initialize, on one thread and on several.
#include <atomic>
#include <stdexcept>
#include <thread>
#include <vector>

#include <objc/objc-internal.h>

#include "support/c_door.hpp"
#include "support/catch.hpp"
#include "support/checks.hpp"

using namespace test;

namespace {

template <class Function>
Class classInitializedBy(Function function) {
    Class cls = newClass("Lazy");
    addMethod(metaclassOf(cls), "initialize", "v@:", function);
    return cls;
}

void letOthersRun() {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
}

}  // namespace

TEST_CASE("only the search after a resolver counts", "[MSG-3][MSG-4][METH-8][MYTH-12]") {
    Class cls = newClass("Resolving");
    addMethod(metaclassOf(cls), "resolveInstanceMethod:", "B@::", [](Class self, SEL, SEL name) {
        return !class_addMethod(self, name, impOf(give<1>), "i@:");
    });
    addMethod(metaclassOf(cls), "resolveClassMethod:", "B@::", [](Class self, SEL, SEL name) {
        return !class_addMethod(metaclassOf(self), name, impOf(give<2>), "i@:");
    });
    CHECK(msg<int>(Owned(cls).get(), "late") == 1);
    CHECK(msg<int>(cls, "late") == 2);
    CHECK(class_getInstanceMethod(cls, sel_registerName("later")) != nullptr);
    CHECK(class_getClassMethod(cls, sel_registerName("later")) != nullptr);
}

TEST_CASE("a miss is cached until a flush or growth",
          "[MSG-4][METH-8][CACHE-1][CACHE-2][CACHE-3][MYTH-16]") {
    static int asked;
    asked = 0;
    Class cls = newClass("Missing");
    addMethod(metaclassOf(cls),
              "resolveInstanceMethod:", "B@::", [](id, SEL, SEL) { return ++asked > 0; });
    const auto runsResolver = [](Class start, const char* name) {
        const int before = asked;
        CHECK(class_getMethodImplementation(start, sel_registerName(name)) == &_objc_msgForward);
        return asked == before + 1;
    };
    CHECK(runsResolver(cls, "a"));
    CHECK_FALSE(runsResolver(cls, "a"));
    CHECK(runsResolver(newClass("Heir", cls), "a"));
    _objc_flush_caches(cls);
    CHECK(runsResolver(cls, "a"));
    CHECK(runsResolver(cls, "b"));
    CHECK(runsResolver(cls, "c"));
    CHECK_FALSE(runsResolver(cls, "a"));
    CHECK(runsResolver(cls, "d"));  // The fourth entry outgrows four buckets.
    CHECK(runsResolver(cls, "a"));
}

TEST_CASE("sends stay right during swizzles and cache growth", "[METH-6][CACHE-2]") {
    Class cls = newClass("Busy");
    addMethod(cls, "value", "i@:", give<1>);
    Method method = class_getInstanceMethod(cls, sel_registerName("value"));
    const Owned object(newClass("Heir", cls));
    std::atomic<bool> done = false;
    std::atomic<int> wrong = 0;
    std::thread sender([&, name = method_getName(method)] {
        while (!done) {
            const int value = call<int>(objc_msgSend, object.get(), name);
            wrong += value != 1 && value != 2;
        }
    });
    for (int round = 0; round < 500; ++round) {
        const std::string filler = "filler" + std::to_string(round);
        addMethod(cls, filler.c_str(), "i@:", give<3>);
        wrong += msg<int>(object.get(), filler.c_str()) != 3;
        method_setImplementation(method, round % 2 == 0 ? impOf(give<1>) : impOf(give<2>));
        wrong += msg<int>(object.get(), "value") != 1 + round % 2;
    }
    done = true;
    sender.join();
    CHECK(wrong == 0);
}

TEST_CASE("+initialize comes once a class, superclass first", "[INIT-1][INIT-2][INIT-3][MYTH-15]") {
    static std::vector<Class> seen;
    seen.clear();
    Class base = classInitializedBy([](Class self, SEL) { seen.push_back(self); });
    Class sub = newClass("Sub", base);
    id object = class_createInstance(sub, 0);
    CHECK(class_respondsToSelector(sub, sel_registerName("self")));
    CHECK(seen.empty());
    msg<id>(object, "self");
    msg<id>(base, "self");
    CHECK(seen == std::vector{base, sub});

    Class moved = newClass("Moved", base);
    Class asked = newClass("Asked", base);
    object_setClass(object, moved);
    class_getMethodImplementation(asked, sel_registerName("self"));
    msg(base, "initialize");
    CHECK(seen == std::vector{base, sub, moved, asked, base});
    objc_release(object);
}

TEST_CASE("a +initialize that throws is not tried again", "[INIT-6]") {
    Class cls = classInitializedBy([](id, SEL) { throw std::domain_error("no"); });
    CHECK_THROWS_AS(msg<id>(cls, "self"), std::domain_error);
    CHECK(msg<id>(cls, "self") == asId(cls));
}

TEST_CASE("other threads wait for +initialize, even through a subclass", "[INIT-4][INIT-5]") {
    static Class sub;
    static std::atomic<int> stage;
    stage = 0;
    Class base = classInitializedBy([](Class self, SEL) {
        if (self != sub) {
            msg<id>(sub, "self");
            stage = 1;
            letOthersRun();
            stage = 2;
        }
    });
    sub = newClass("Sub", base);
    std::thread first([&] { msg<id>(base, "self"); });
    while (stage == 0) {
        std::this_thread::yield();
    }
    msg<id>(sub, "self");
    CHECK(stage == 2);
    first.join();
}

TEST_CASE("two +initialize methods that use each other both finish", "[TRAP-15][INIT-4]") {
    static Class left;
    static Class right;
    static std::atomic<int> steps;
    steps = 0;
    const auto useTheOther = [](Class self, SEL) {
        for (++steps; steps < 2;) {
            std::this_thread::yield();
        }
        msg<id>(self == left ? right : left, "self");
        ++steps;
    };
    left = classInitializedBy(useTheOther);
    right = classInitializedBy(useTheOther);
    std::thread other([] { msg<id>(left, "self"); });
    msg<id>(right, "self");
    other.join();
    CHECK(steps == 4);
}

TEST_CASE("a fork during another thread's +initialize is fatal, not a hang", "[TRAP-16]") {
    static std::atomic<int> stage;
    stage = 0;
    Class cls = classInitializedBy([](id, SEL) {
        for (stage = 1; stage == 1;) {
            letOthersRun();
        }
    });
    std::thread other([&] { msg<id>(cls, "self"); });
    while (stage == 0) {
        std::this_thread::yield();
    }
    CHECK(contains(fatalErrorFrom([&] { msg<id>(cls, "self"); }), "when fork() was called"));
    stage = 2;
    other.join();
}

TEST_CASE("a new root gets +initialize, and its resolver serves the class too",
          "[INIT-2][MSG-3][CLS-2]") {
    Class root = newClass("Root", Nil);
    Class sub = newClass("Sub", root);
    addMethod(root, "shared", "i@:", give<1>);
    CHECK(msg<int>(sub, "shared") == 1);
    CHECK(class_getClassMethod(root, sel_registerName("initialize")) != nullptr);
    errorFrom(miniobjc::ErrorKind::UnrecognizedSelector, [&] { msg(sub, "late"); });

    addMethod(metaclassOf(root), "resolveInstanceMethod:", "B@::", [](Class self, SEL, SEL name) {
        return class_addMethod(self, name, impOf(give<2>), "i@:");
    });
    CHECK(msg<int>(sub, "late") == 2);
}

TEST_CASE("a weak store sends +initialize", "[INIT-3]") {
    static int sent;
    sent = 0;
    id object = class_createInstance(classInitializedBy([](id, SEL) { ++sent; }), 0);
    id weak = nil;
    objc_storeWeak(&weak, object);
    CHECK(sent == 1);
    objc_release(object);
}

TEST_CASE("a new superclass takes effect at once", "[METH-6][DYN-10]") {
    Class former = newClass("Former");
    Class next = newClass("Next");
    addMethod(former, "value", "i@:", give<1>);
    addMethod(next, "value", "i@:", give<2>);
    Class cls = newClass("Moving", former);
    const Owned object(cls);
    CHECK(msg<int>(object.get(), "value") == 1);
    CHECK(class_setSuperclass(cls, next) == former);
    CHECK(msg<int>(object.get(), "value") == 2);
    CHECK(class_getSuperclass(metaclassOf(cls)) == metaclassOf(next));
}

TEST_CASE("an answer that was remembered is not given once it is wrong", "[lookup]") {
    Class parent = newClass("Parent");
    Class child = newClass("Child", parent);
    SEL late = sel_registerName("lateComer");

    SECTION("about a method") {
        REQUIRE(class_getInstanceMethod(child, late) == nullptr);
        addMethod(parent, "lateComer", "v@:", [](id, SEL) {});
        Method inherited = class_getInstanceMethod(child, late);
        REQUIRE(inherited != nullptr);
        addMethod(child, "lateComer", "v@:", [](id, SEL) {});
        CHECK(class_getInstanceMethod(child, late) != inherited);
    }
    SECTION("about a protocol") {
        Protocol* protocol = objc_allocateProtocol("AdoptedLate");
        objc_registerProtocol(protocol);
        REQUIRE_FALSE(msg<BOOL>(child, "conformsToProtocol:", protocol));
        class_addProtocol(parent, protocol);
        CHECK(msg<BOOL>(child, "conformsToProtocol:", protocol));
    }
    SECTION("about a name in a buffer that is used again") {
        std::string name = "NSObject";
        Class root = objc_getClass(name.c_str());
        SEL selector = sel_registerName(name.c_str());
        name.replace(0, name.size(), "Protocol");
        CHECK(objc_getClass(name.c_str()) != root);
        CHECK(sel_registerName(name.c_str()) != selector);
    }
    SECTION("about a class that has gone") {
        const std::string name = class_getName(child);
        REQUIRE(objc_getClass(name.c_str()) == child);
        objc_disposeClassPair(child);
        CHECK(objc_getClass(name.c_str()) == Nil);
    }
}
