// Courses look inside a class by casting it to structs of their own, shaped like objc4-750's.
#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "support/c_door.hpp"
#include "support/catch.hpp"

using namespace test;

namespace {

struct Bucket {
    SEL name;
    IMP imp;
};

struct ReadOnly {
    std::uint32_t flags, start, size, reserved;
    const std::uint8_t* layout;
    const char* name;
};

struct ListHead {
    std::uint32_t entrySize, count;
};

struct ReadWrite {
    std::uint32_t flags, version;
    const ReadOnly* ro;
    std::uintptr_t methods, properties, protocols;
};

struct Inside {
    Class isa, superclass;
    Bucket* buckets;
    std::uint32_t mask, occupied;
    std::uintptr_t bits;

    const ReadWrite& data() const {
        return *reinterpret_cast<const ReadWrite*>(bits & 0x0000'ffff'ffff'fff8);
    }
};

const Inside& inside(Class cls) {
    return *reinterpret_cast<const Inside*>(cls);
}

/// The first word of each entry, in each list of an array or in a list by itself.
std::vector<std::string> namesIn(std::uintptr_t word) {
    std::span<const std::uintptr_t> lists(&word, word != 0 ? 1 : 0);
    if ((word & 1) != 0) {
        const auto* array = reinterpret_cast<const std::uintptr_t*>(word - 1);
        lists = {array + 1, *reinterpret_cast<const std::uint32_t*>(array)};
    }
    std::vector<std::string> names;
    for (const std::uintptr_t list : lists) {
        const auto& head = *reinterpret_cast<const ListHead*>(list);
        for (std::uintptr_t index = 0; index < head.count; ++index) {
            names.emplace_back(
                *reinterpret_cast<const char**>(list + sizeof head + index * head.entrySize));
        }
    }
    return names;
}

}  // namespace

TEST_CASE("a class made at run time has a class_rw_t and a class_ro_t", "[layout][CLS-10]") {
    constexpr std::uint32_t constructing = 1U << 26, initialized = 1U << 29, realized = 1U << 31;
    Class cls = beginClass("Bell");
    class_addIvar(cls, "pitch", 4, 2, "i");
    const ReadWrite& data = inside(cls).data();
    CHECK(data.flags == (realized | constructing));
    objc_registerClassPair(cls);
    CHECK(data.flags == realized);
    const Owned bell(cls);
    CHECK(data.flags == (realized | initialized));

    CHECK(inside(cls).superclass == rootClass());
    CHECK(std::string(data.ro->name) == class_getName(cls));
    CHECK(data.ro->start == 8);
    CHECK(data.ro->size == 12);
    CHECK(data.ro->flags == 0);
    CHECK(inside(rootClass()).data().ro->flags == 2);

    const ReadWrite& meta = inside(inside(cls).isa).data();
    CHECK(meta.ro->flags == 1);
    CHECK(meta.ro->size == 40);
    CHECK(meta.version == 7);
    CHECK(class_getVersion(metaclassOf(cls)) == 7);
}

TEST_CASE("each addition to a class is a list in front of the others", "[layout][CLS-10]") {
    Class cls = newClass("Bell");
    const ReadWrite& data = inside(cls).data();
    CHECK(data.methods == 0);

    std::vector<std::string> names;
    for (int count = 0; count < 20; ++count) {
        names.insert(names.begin(), "tone" + std::to_string(count));
        addMethod(cls, names.front().c_str(), "i@:", give<1>);
        class_addProperty(cls, names.front().c_str(), nullptr, 0);
        CHECK(namesIn(data.methods) == names);
        CHECK(namesIn(data.properties) == names);
        CHECK((data.methods & 1) == (count == 0 ? 0 : 1));
    }

    class_addProtocol(cls, objc_getProtocol("NSCopying"));
    const auto* protocols = reinterpret_cast<void* const*>(data.protocols);
    CHECK(reinterpret_cast<std::uintptr_t>(protocols[0]) == 1);
    CHECK(protocols[1] == objc_getProtocol("NSCopying"));
}

TEST_CASE("a selector is cached in the bucket that its masked address picks", "[layout][CACHE-1]") {
    Class cls = newClass("Bell");
    addMethod(cls, "ring", "i@:", give<1>);
    msg(cls, "class");  // Nothing is cached before +initialize.
    CHECK(inside(cls).occupied == 0);

    SEL ring = sel_registerName("ring");
    const IMP imp = class_getMethodImplementation(cls, ring);
    CHECK(inside(cls).mask == 3);
    CHECK(inside(cls).occupied == 1);
    const Bucket& bucket = inside(cls).buckets[reinterpret_cast<std::uintptr_t>(ring) & 3];
    CHECK(bucket.name == ring);
    CHECK(bucket.imp == imp);

    for (const char* name : {"self", "hash", "init"}) {
        class_getMethodImplementation(cls, sel_registerName(name));
    }
    CHECK(inside(cls).mask == 7);
    CHECK(inside(cls).occupied == 1);
}

TEST_CASE("NSObject has one ivar, its isa", "[layout]") {
    Ivar isa = class_getInstanceVariable(rootClass(), "isa");
    REQUIRE(isa != nullptr);
    CHECK(ivar_getOffset(isa) == 0);
    CHECK(std::string(ivar_getTypeEncoding(isa)) == "#");
}
