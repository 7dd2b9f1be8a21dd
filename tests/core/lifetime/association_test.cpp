// Associated objects: the five policies, and what may happen around the lock.
#include <array>
#include <stdexcept>

#include "core/lifetime/probe.hpp"
#include "support/catch.hpp"

using namespace test;

namespace {

const char key = 0;
const char otherKey = 0;

std::function<id()> makeCopy;

Class copyableClass() {
    Class cls = newClass("Copyable");
    addMethod(cls, "copy", "@@:", [](id, SEL) { return makeCopy(); });
    return cls;
}

}  // namespace

TEST_CASE("each policy owns and hands out its value as Apple's does",
          "[ASSOC-1][ASSOC-2][ASSOC-3][ASSOC-4][ASSOC-5][ASSOC-8][MYTH-5]") {
    struct Row {
        objc_AssociationPolicy policy, number;
        bool copies;
        std::uintptr_t afterSet, afterGet;
    };
    const Row row = GENERATE(Row{OBJC_ASSOCIATION_ASSIGN, 0, false, 1, 1},
                             Row{OBJC_ASSOCIATION_RETAIN_NONATOMIC, 1, false, 2, 2},
                             Row{OBJC_ASSOCIATION_COPY_NONATOMIC, 3, true, 2, 2},
                             Row{OBJC_ASSOCIATION_RETAIN, 0x301, false, 2, 3},
                             Row{OBJC_ASSOCIATION_COPY, 0x303, true, 2, 3});
    const Owned original(copyableClass());
    const Owned copy(rootClass());
    makeCopy = [&] { return objc_retain(copy.get()); };
    id stored = row.copies ? copy.get() : original.get();
    CHECK(row.policy == row.number);
    {
        const Owned host(probeClass(GENERATE(Isa::Packed, Isa::Raw)));
        objc_setAssociatedObject(host.get(), &key, original.get(), row.policy);
        CHECK(countOf(stored) == row.afterSet);
        CHECK(countOf(host.get()) == 1);
        const Pool pool;
        CHECK(objc_getAssociatedObject(host.get(), &key) == stored);
        CHECK(countOf(stored) == row.afterGet);
    }
    CHECK(countOf(original.get()) == 1);
    CHECK(countOf(copy.get()) == 1);
}

TEST_CASE("an assigned value is not zeroed when it dies", "[ASSOC-1][MYTH-1]") {
    const Owned host(rootClass());
    id value = objc_alloc(rootClass());
    giveTo(host.get(), &key, value, OBJC_ASSOCIATION_ASSIGN);
    CHECK(objc_getAssociatedObject(host.get(), &key) == value);
}

TEST_CASE("keys are addresses, and NULL is one", "[ASSOC-6][MYTH-4]") {
    const Owned host(rootClass());
    const std::string name = "name";
    const std::string sameName = "name";
    id value = asId(rootClass());
    objc_setAssociatedObject(host.get(), name.c_str(), value, OBJC_ASSOCIATION_ASSIGN);
    CHECK(objc_getAssociatedObject(host.get(), name.c_str()) == value);
    CHECK(objc_getAssociatedObject(host.get(), sameName.c_str()) == nil);
    CHECK(objc_getAssociatedObject(host.get(), nullptr) == nil);
    objc_setAssociatedObject(host.get(), nullptr, value, OBJC_ASSOCIATION_ASSIGN);
    CHECK(objc_getAssociatedObject(host.get(), nullptr) == value);
}

TEST_CASE("replacing and removing a value", "[ASSOC-7][ASSOC-9]") {
    Log log;
    id seenByOld = nil;
    const Owned owner(probeClass(GENERATE(Isa::Packed, Isa::Raw)));
    id host = owner.get();
    const Owned next(copyableClass());
    id old = newProbe(probeClass(), [&, host](id) {
        log.emplace_back("old");
        seenByOld = objc_getAssociatedObject(host, &key);
    });
    giveTo(host, &key, old);

    SECTION("the old value goes by its own policy, and already sees the new one") {
        objc_setAssociatedObject(host, &key, next.get(), OBJC_ASSOCIATION_ASSIGN);
        CHECK(seenByOld == next.get());
        objc_setAssociatedObject(host, &key, nil, OBJC_ASSOCIATION_RETAIN);
        CHECK(countOf(next.get()) == 1);
    }
    SECTION("storing the same value is safe") {
        objc_setAssociatedObject(host, &key, old, OBJC_ASSOCIATION_RETAIN);
        CHECK(log.empty());
        CHECK(countOf(old) == 1);
    }
    SECTION("nil removes, whatever the policy") {
        objc_setAssociatedObject(host, &key, nil, OBJC_ASSOCIATION_ASSIGN);
        CHECK(log == Log{"old"});
    }
    SECTION("a copy may use associations, and if it gives nil it removes") {
        makeCopy = [&] { return objc_getAssociatedObject(host, &otherKey); };
        objc_setAssociatedObject(host, &key, next.get(), OBJC_ASSOCIATION_COPY);
        CHECK(log == Log{"old"});
        CHECK(objc_getAssociatedObject(host, &key) == nil);
    }
    SECTION("a copy that throws changes nothing") {
        makeCopy = []() -> id { throw std::range_error("copy"); };
        CHECK_THROWS_AS(objc_setAssociatedObject(host, &key, next.get(), OBJC_ASSOCIATION_COPY),
                        std::range_error);
        CHECK(objc_getAssociatedObject(host, &key) == old);
    }
}

TEST_CASE("a nil host holds nothing, and refuses a value", "[ASSOC-10]") {
    const Owned value(rootClass());
    objc_setAssociatedObject(nil, &key, nil, OBJC_ASSOCIATION_RETAIN);
    objc_removeAssociatedObjects(nil);
    const std::string message = errorFrom(miniobjc::ErrorKind::InvalidArgument, [&] {
        objc_setAssociatedObject(nil, &key, value.get(), OBJC_ASSOCIATION_RETAIN);
    });
    CHECK(contains(message, "the object is nil"));
    CHECK(objc_getAssociatedObject(nil, &key) == nil);
    CHECK(countOf(value.get()) == 1);
}

TEST_CASE("an unknown policy is refused", "[association][MYTH-5]") {
    // With 0x101 a get would leak the value, and with 0x201 it would over-release it.
    const auto policy = static_cast<objc_AssociationPolicy>(GENERATE(2, 1401, 0x101, 0x201));
    const Owned host(rootClass());
    const Owned value(rootClass());
    const std::string message = errorFrom(miniobjc::ErrorKind::InvalidArgument, [&] {
        objc_setAssociatedObject(host.get(), &key, value.get(), policy);
    });
    CHECK(contains(message, "policy"));
    CHECK(objc_getAssociatedObject(host.get(), &key) == nil);
    CHECK(countOf(value.get()) == 1);
}

TEST_CASE("a class's associations are its own, and go with it", "[ASSOC-11][TRAP-2]") {
    Log log;
    Class parent = newClass("Host");
    Class child = newClass("HostChild", parent);
    id value = newProbe(log, "value");
    giveTo(asId(parent), &key, value);
    CHECK(objc_getAssociatedObject(asId(parent), &key) == value);
    CHECK(objc_getAssociatedObject(asId(child), &key) == nil);
    CHECK(objc_getAssociatedObject(Owned(parent).get(), &key) == nil);
    objc_disposeClassPair(child);
    objc_disposeClassPair(parent);
    CHECK(log == Log{"value"});
}

TEST_CASE("remove-all detaches everything, then releases oldest first", "[ASSOC-12]") {
    Log log;
    const Owned host(probeClass(GENERATE(Isa::Packed, Isa::Raw)));
    const std::array<char, 3> keys{};
    giveTo(host.get(), &keys[1], newProbe(probeClass(), [&](id) {
               log.emplace_back("first");
               CHECK(objc_getAssociatedObject(host.get(), &keys[2]) == nil);
           }));
    giveTo(host.get(), &keys[2], newProbe(log, "second"));
    giveTo(host.get(), keys.data(), newProbe(log, "third"));
    objc_removeAssociatedObjects(host.get());
    CHECK(log == Log{"first", "second", "third"});
}

TEST_CASE("a system entry survives remove-all, and is released last", "[ASSOC-15]") {
    Log log;
    id host = objc_alloc(probeClass(GENERATE(Isa::Packed, Isa::Raw)));
    giveTo(host, &key, newProbe(log, "system"), 1 << 16 | 1);
    objc_removeAssociatedObjects(host);
    giveTo(host, &otherKey, newProbe(log, "ordinary"));
    objc_release(host);
    CHECK(log == Log{"ordinary", "system"});
}

TEST_CASE("a class can forbid associations, for its subclasses too", "[ASSOC-15]") {
    Class parent = newClass("Forbidding");
    class_forbidAssociatedObjects_np(parent);
    const Owned host(newClass("ForbiddingChild", parent));
    CHECK(contains(fatalErrorFrom([&] { giveTo(host.get(), &key, asId(parent)); }),
                   "does not allow associated objects"));
}

TEST_CASE("a value that retains its host keeps both alive", "[TRAP-2]") {
    Log log;
    id host = newProbe(log, "host");
    id value = newProbe(log, "value");
    giveTo(host, &key, value);
    giveTo(value, &key, host);
    CHECK(log.empty());
    objc_removeAssociatedObjects(value);
    CHECK(log == Log{"host", "value"});
}

TEST_CASE("a retain that re-enters an atomic get is fatal, not a hang", "[ASSOC-8][TRAP-3]") {
    static id host = nil;
    const Owned owner(rootClass());
    host = owner.get();
    Class cls = newClass("Reentrant");
    giveTo(host, &key, objc_alloc(cls), OBJC_ASSOCIATION_RETAIN);
    addMethod(cls, "retain",
              "@@:", [](id, SEL) { return objc_getAssociatedObject(host, &otherKey); });
    CHECK(contains(fatalErrorFrom([] { objc_getAssociatedObject(host, &key); }), "deadlock"));
}

TEST_CASE("an atomic get never gives a value that a set has released", "[ASSOC-8][race]") {
    const Owned host(probeClass(GENERATE(Isa::Packed, Isa::Raw)));
    CHECK(getterSeesOnlyLiveValues(
        [&](id value) {
            objc_setAssociatedObject(host.get(), &key, value, OBJC_ASSOCIATION_RETAIN);
        },
        [&] { return objc_getAssociatedObject(host.get(), &key); }));
}

TEST_CASE("many keys that come and go keep their values and their order", "[ASSOC-12]") {
    Log log;
    Log expected;
    {
        const Owned host(probeClass());
        const std::array<char, 60> keys{};
        for (std::size_t index = 0; index < keys.size(); ++index) {
            giveTo(host.get(), &keys.at(index), newProbe(log, std::to_string(index)));
        }
        for (std::size_t index = 0; index < keys.size(); ++index) {
            if (index % 5 != 0) {
                objc_setAssociatedObject(host.get(), &keys.at(index), nil, OBJC_ASSOCIATION_ASSIGN);
            } else {
                expected.push_back(std::to_string(index));
            }
        }
        giveTo(host.get(), &keys[1], newProbe(log, "again"));
        expected.emplace_back("again");
        for (std::size_t index = 2; index < keys.size(); ++index) {
            CHECK((objc_getAssociatedObject(host.get(), &keys.at(index)) != nil) ==
                  (index % 5 == 0));
        }
        log.clear();
    }
    CHECK(log == expected);
}
