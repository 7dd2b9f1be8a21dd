// References in standard containers and in fmt. tests/host has the rules that need a whole program.
#include <fmt/ranges.h>

#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include <objc/runtime.h>
#include <miniobjc/allocator.hpp>
#include <miniobjc/format.hpp>

#include "support/catch.hpp"
#include "support/cxx_door.hpp"

using namespace miniobjc;

namespace {

struct Layer : Object {
    Weak<Layer> below;
    std::set<Weak<Layer>>* registry = nullptr;

    ~Layer() {
        if (registry != nullptr) {
            registry->erase(this);
        }
    }
};

Ref<Layer> makeLayer() {
    [[maybe_unused]] static const ClassHandle cls =
        defineClass<Layer>("Layer").property<&Layer::below>("below").method(
            Selector<String()>("description"), [](Layer&) { return String("a {layer}"); });
    return make<Layer>();
}

/// Each new object is likely to get the address of one that has just died.
template <class Map>
void checkKeysOutliveTheirObjects() {
    Map map;
    std::vector<Weak<Layer>> keys;
    for (int index = 0; index < 50; ++index) {
        const Ref<Layer> layer = makeLayer();
        REQUIRE(map.count(layer) == 0);
        map[layer] = index;
        REQUIRE(map.at(layer) == index);
        keys.emplace_back(layer);
    }
    CHECK(map.count(Weak<Layer>()) == 0);
    int index = 0;
    for (const Weak<Layer>& key : keys) {
        REQUIRE_FALSE(key.lock());
        REQUIRE(map.at(key) == index++);
        REQUIRE(map.erase(Weak<Layer>(key)) == 1);
    }
    CHECK(map.empty());
}

}  // namespace

TEST_CASE("a Weak key can be found and erased after its object dies", "[host][weak]") {
    checkKeysOutliveTheirObjects<std::map<Weak<Layer>, int>>();
    checkKeysOutliveTheirObjects<std::unordered_map<Weak<Layer>, int>>();
}

TEST_CASE("an object can erase its own Weak key as it dies", "[host][weak]") {
    std::set<Weak<Layer>> registry;
    Ref<Layer> layer = makeLayer();
    layer->registry = &registry;
    registry.insert(layer);
    layer.reset();
    CHECK(registry.empty());
}

TEST_CASE("a Weak compares as what was last stored in it, by any route", "[host][weak]") {
    const Ref<Layer> top = makeLayer();
    Ref<Layer> bottom = makeLayer();
    const Weak<Layer> toBottom = bottom;
    object_setInstanceVariable(toId(top), "_below", toId(bottom));
    CHECK((top->below == toBottom));
    setValueForKey(top, "_below", top);
    CHECK((top->below == top));

    const Weak<Object> asObject = bottom;
    bottom.reset();
    CHECK((Weak<Object>(toBottom) == asObject));
    top->below = toBottom;
    const Weak<Layer> moved = std::move(top->below);
    CHECK((moved == toBottom));
    CHECK((top->below == Weak<Layer>()));

    const Weak<Object> tagged = String("tag").ref();
    CHECK((tagged == String("tag").ref()));
    CHECK((tagged != String("gat").ref()));
}

TEST_CASE("a Weak field has room for all of itself", "[host][weak]") {
    const Ref<Layer> layer = makeLayer();
    const ClassHandle cls =
        draftClass("WeaklyLinked").field<Weak<Layer>>("link").field<long>("after", 7).finish();
    {
        const Ref<Object> object = cls.make();
        setValueForKey(object, "link", layer);
        CHECK(valueForKey<long>(object, "after") == 7);
    }
    cls.dispose();
}

TEST_CASE("a Ref is a key by identity", "[host]") {
    const Ref<Layer> one = makeLayer();
    const Ref<Layer> other = makeLayer();
    CHECK(std::set<Ref<Layer>>{one, other, one, nullptr}.size() == 3);
    CHECK(std::unordered_set<Ref<Layer>>{one, other, one, nullptr}.size() == 3);
    CHECK(test::countOf(one) == 1);
}

TEST_CASE("fmt prints references, classes, selectors and values", "[host][format]") {
    Ref<Layer> layer = makeLayer();
    const Weak<Layer> weak = layer;
    CHECK(fmt::format("{}|{:>11}", layer, weak) == "a {layer}|  a {layer}");
    CHECK(fmt::format("{} {}", classOf(layer), Selector<void(int)>("setAge:")) == "Layer setAge:");
    CHECK(fmt::format("{} {}", String("你好"), Number(2.5)) == "你好 2.5");
    CHECK(fmt::format("{}", Array{1, 2}) == description(Array{1, 2}));
    CHECK(fmt::format("{}", fmt::join(std::vector{layer, layer}, ", ")) == "a {layer}, a {layer}");
    layer.reset();
    CHECK(fmt::format("{} {} {}", layer, weak, ClassHandle()) == "(null) (null) nil");
}

TEST_CASE("an allocator is refused once an object has been made", "[host]") {
    makeLayer();
    const InstanceAllocator late{[](std::size_t, std::size_t, void*) -> void* { return nullptr; },
                                 [](void*, void*) {}};
    CHECK(test::contains(
        test::errorFrom(ErrorKind::AlreadyDefined, [&] { setInstanceAllocator(late); }),
        "an object has been made already"));
    CHECK(makeLayer());
}
