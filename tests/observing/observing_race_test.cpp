// Observers, observed objects and their classes come and go while other threads set. The checks
// here catch wrong answers; the sanitizers catch the rest.
#include <atomic>
#include <latch>
#include <thread>

#include "observing/fixtures.hpp"
#include "reliability/soak.hpp"
#include "support/catch.hpp"

using namespace miniobjc;
using namespace test;

namespace {

void together(std::initializer_list<std::function<void()>> actions) {
    std::latch start(static_cast<std::ptrdiff_t>(actions.size()));
    std::vector<std::jthread> threads;
    for (const auto& action : actions) {
        threads.emplace_back([&] {
            start.arrive_and_wait();
            action();
        });
    }
}

/// Its setter stores nothing, so any number of threads may send it.
ClassBuilder<Object> newAgelessClass(Class superclass = rootClass()) {
    return extendClass(newClass("Ageless", superclass))
        .method(age, [](Object&) { return 0; })
        .method(setAge, [](Object&, int) {});
}

}  // namespace

TEST_CASE("a cancelled closure is destroyed once, and never during a call", "[threads][KVO-47]") {
    const Ref<Object> object = newAgelessClass().handle().make();
    std::atomic<int> destroyed = 0;
    std::atomic<int> callsCutShort = 0;
    std::atomic<bool> isOver = false;
    const int count = rounds(1000);
    const auto keepSetting = [&] {
        while (!isOver) {
            send(object, setAge, 1);
        }
    };
    together({keepSetting, keepSetting, [&] {
                  for (int round = 0; round < count; ++round) {
                      std::shared_ptr<void> captured(&destroyed, [&](void*) { ++destroyed; });
                      const Observation watch =
                          observe<int>(object, "age", [&, captured = std::move(captured)](int) {
                              const std::weak_ptr<void> weak = captured;
                              std::atomic<int>& failures = callsCutShort;
                              std::this_thread::yield();
                              failures += weak.expired() ? 1 : 0;
                          });
                      send(object, setAge, 1);
                  }
                  isOver = true;
              }});
    CHECK(destroyed == count);
    CHECK(callsCutShort == 0);
    CHECK_FALSE(isNotifying(object));
}

TEST_CASE("an observer hears every set while its object changes class", "[threads][KVO-56]") {
    const ClassHandle first = newAgelessClass();
    const ClassHandle second = newAgelessClass();
    const Ref<Object> object = first.make();
    int heard = 0;
    const Observation watch = observe<int>(object, "age", [&] { ++heard; });
    const int count = rounds(2000);
    together({[&] {
                  for (int round = 0; round < count; ++round) {
                      send(object, setAge, round);
                  }
              },
              [&] {
                  for (int round = 0; round < count; ++round) {
                      changeClass(object, round % 2 == 0 ? second : first);
                  }
              }});
    CHECK(heard == count);
}

TEST_CASE("a setter notifies whether it or its observer came first", "[threads][KVO-55]") {
    for (int round = 0; round < rounds(50); ++round) {
        const auto cls = extendClass(newClass("Late")).method(age, [](Object&) { return 0; });
        const Ref<Object> object = cls.handle().make();
        int heard = 0;
        Observation watch;
        together({[&] { watch = observe<int>(object, "age", [&] { ++heard; }); },
                  [&] { cls.method(setAge, [](Object&, int) {}); }});
        send(object, setAge, 1);
        REQUIRE(heard == 1);
    }
}

TEST_CASE("observers die unremoved while another thread sets", "[threads][KVO-50]") {
    using Callback = void(String, Object*, Dictionary, void*);
    const ClassHandle cls = newAgelessClass().method(
        Selector<Callback>("observeValueForKeyPath:ofObject:change:context:"),
        [](Object&, const String&, Object*, const Dictionary&, void*) {});
    const Ref<Object> object = cls.make();
    const auto comeAndGo = [&] {
        for (int round = 0; round < rounds(300); ++round) {
            const Ref<Object> observer = cls.make();
            const String key("age");
            msg(toId(object), "addObserver:forKeyPath:options:context:", toId(observer), toId(key),
                New | Old, nullptr);
            send(object, setAge, 1);
            if (round % 3 == 0) {
                msg(toId(object), "removeObserver:forKeyPath:", toId(observer), toId(key));
            }
        }
    };
    together({comeAndGo, comeAndGo});
    send(object, setAge, 1);
    CHECK(classOf(object) == cls);
}

TEST_CASE("the two ends of a path, and its Observation, end on three threads",
          "[threads][KTRAP-3][KTRAP-8]") {
    struct Pointer : Object {
        Weak<Object> target;
    };
    [[maybe_unused]] static const ClassHandle pointer =
        defineClass<Pointer>("Pointer").property<&Pointer::target>("target");
    const ClassHandle cls = newAgelessClass();
    for (int round = 0; round < rounds(100); ++round) {
        Ref<Pointer> root = make<Pointer>();
        Ref<Object> leaf = cls.make();
        root->target = leaf;
        const auto captured = std::make_shared<int>();
        Observation watch = observe<int>(root, "target.age", [captured](int, int) {});
        together({[&] { root = nullptr; }, [&] { watch.cancel(); },
                  [&] {
                      send(leaf, setAge, 1);
                      willChange(leaf, "age");
                      leaf = nullptr;
                  }});
        REQUIRE(captured.use_count() == 1);
    }
    CHECK_NOTHROW(cls.dispose());
}
