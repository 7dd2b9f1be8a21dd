#include <memory>
#include <thread>

#include <objc/runtime.h>

#include "support/catch.hpp"
#include "support/cxx_door.hpp"

using namespace miniobjc;
using namespace test;

TEST_CASE("a key holds one value for each object", "[cxx][ASSOC-9]") {
    static constinit AssociationKey<std::string> nickname;
    static constinit AssociationKey<std::string> surname;
    const Ref<Object> first = make<Object>();
    const Ref<Object> second = make<Object>();
    nickname.set(first, "one");
    nickname.set(*second, "two");
    nickname.set(second.get(), "three");

    CHECK(nickname.get(first) == "one");
    CHECK(nickname.get(second) == "three");
    CHECK_FALSE(surname.get(first));
    CHECK_FALSE(nickname.get(Ref<Object>()));
    nickname.remove(first);
    CHECK_FALSE(nickname.get(first));
    errorFrom(ErrorKind::InvalidArgument, [] { nickname.set(Ref<Object>(), "nobody"); });
}

TEST_CASE("a value, even a move-only one, is destroyed after its owner", "[cxx][DEALLOC-5]") {
    const AssociationKey<Witness> key;
    Log log;
    Ref<Probe> owner = makeProbe("owner", log);
    key.set(owner, Witness("replaced", log));
    key.set(owner, Witness("value", log));
    std::string seen;
    CHECK(key.read(owner, [&](const Witness& witness) { seen = witness.name; }));
    CHECK(seen == "value");

    owner = nullptr;
    CHECK(log == Log{"replaced", "owner", "value"});
}

TEST_CASE("a Ref is stored as it is, and a Weak keeps nothing alive", "[cxx][ASSOC-4][MYTH-1]") {
    const AssociationKey<Ref<Probe>> strong;
    const AssociationKey<Weak<Probe>> weak;
    Log log;
    const Ref<Object> host = make<Object>();
    strong.set(host, makeProbe("value", log));
    weak.set(host, strong.get(host));
    {
        const AutoreleasePool pool;
        CHECK(weak.get(host) == objc_getAssociatedObject(toId(host), strong.key()));
    }
    strong.set(host, nullptr);
    CHECK(log == Log{"value"});
    CHECK_FALSE(weak.get(host));
}

TEST_CASE("a key never reads what it did not write", "[cxx]") {
    const Ref<Object> host = make<Object>();
    std::optional<AssociationKey<int>> key(std::in_place);
    key->set(host, 1);
    key.emplace();  // A new key at the same address.
    CHECK_FALSE(key->get(host));

    objc_setAssociatedObject(toId(host), key->key(), toId(make<Object>()), OBJC_ASSOCIATION_RETAIN);
    CHECK_FALSE(key->get(host));
}

TEST_CASE("a get during another thread's sets sees whole values", "[cxx][ASSOC-8][threads]") {
    const AssociationKey<std::string> key;
    const Ref<Object> host = make<Object>();
    const std::string values[] = {std::string(40, 'a'), std::string(60, 'b')};
    key.set(host, values[0]);
    std::thread setter([&] {
        for (int step = 0; step < 2000; ++step) {
            key.set(host, values[step % 2]);
        }
    });
    int whole = 0;
    for (int step = 0; step < 2000; ++step) {
        const std::optional<std::string> value = key.get(host);
        whole += value == values[0] || value == values[1] ? 1 : 0;
    }
    setter.join();
    CHECK(whole == 2000);
}
