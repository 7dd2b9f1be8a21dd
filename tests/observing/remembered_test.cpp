// Each thread remembers how it last read a key or ran a setter. None of that may show: each test
// warms the memory, changes what it rests on, and goes again.
#include <stdexcept>
#include <thread>

#include "observing/fixtures.hpp"
#include "support/catch.hpp"

using namespace miniobjc;
using namespace test;

namespace {

/// A person with one typed closure on `age`, whose setter runs `inSetter` after it has stored.
struct WatchedPerson {
    WatchedPerson() {
        extendClass(cls).swizzle(setAge, [this](Object&, auto original, int value) {
            original(value);
            if (const std::function<void()> once = std::exchange(inSetter, nullptr)) {
                once();
            }
        });
        watch = observe<int>(person, "age", [this](int before, int after) {
            log.push_back(std::to_string(before) + ">" + std::to_string(after));
        });
        send(person, setAge, 1);
        log.clear();
    }

    void makeGetterAdd(int extra) const {
        extendClass(cls).swizzle(age, [=](Object&, auto original) { return original() + extra; });
    }

    Log log;
    std::function<void()> inSetter;
    ClassHandle cls = newPersonClass().handle();
    Ref<Object> person = cls.make();
    Observation watch;
};

}  // namespace

TEST_CASE("a warm setter sees a new getter, even one that it installs", "[cxx][KVO-11]") {
    WatchedPerson watched;
    watched.makeGetterAdd(10);
    send(watched.person, setAge, 2);
    watched.inSetter = [&] { watched.makeGetterAdd(100); };
    send(watched.person, setAge, 3);
    CHECK(watched.log == Log{"11>12", "12>113"});
}

TEST_CASE("a warm setter sees observers come and go, from any thread", "[cxx]") {
    WatchedPerson watched;
    Observation second;
    std::thread([&] {
        second = observe<int>(watched.person, "age", [&] { watched.log.emplace_back("second"); });
    }).join();
    send(watched.person, setAge, 2);
    std::thread([&] { watched.watch.cancel(); }).join();
    send(watched.person, setAge, 3);
    CHECK(watched.log == Log{"second", "1>2", "second"});
}

TEST_CASE("a set within a set is heard by an observer that came in between", "[cxx]") {
    WatchedPerson watched;
    Observation second;
    watched.inSetter = [&] {  // The outer set keeps the former audience alive meanwhile.
        second = observe<int>(watched.person, "age", [&] { watched.log.emplace_back("second"); });
        send(watched.person, setAge, 3);
    };
    send(watched.person, setAge, 2);
    CHECK(watched.log == Log{"second", "2>3", "1>3"});
}

TEST_CASE("a closure that is cancelled in the setter hears nothing", "[cxx]") {
    WatchedPerson watched;
    watched.inSetter = [&] { watched.watch.cancel(); };
    send(watched.person, setAge, 2);
    CHECK(watched.log.empty());
    CHECK(send(watched.person, age) == 2);
}

TEST_CASE("a warm setter that throws tells nobody, and the next one does", "[cxx]") {
    WatchedPerson watched;
    watched.inSetter = [] { throw std::logic_error("setter"); };
    CHECK_THROWS_AS(send(watched.person, setAge, 2), std::logic_error);
    send(watched.person, setAge, 3);
    CHECK(watched.log == Log{"2>3"});
}

TEST_CASE("a closure hears the same when another key of its object is a link", "[cxx]") {
    WatchedPerson watched;
    const Observation path = observe<int>(watched.person, "friend.age", [] {});
    send(watched.person, setAge, 2);
    watched.inSetter = [&] { watched.watch.cancel(); };
    send(watched.person, setAge, 3);
    CHECK(watched.log == Log{"1>2"});
}

TEST_CASE("a setter that throws leaves no change open in a class that hears the phases", "[cxx]") {
    WatchedPerson watched;
    extendClass(watched.cls)
        .swizzle(Selector<void(String)>("willChangeValueForKey:"),
                 [&](Object&, auto original, const String& key) {
                     watched.log.push_back("will " + key.str());
                     original(key);
                 });
    watched.inSetter = [] { throw std::logic_error("setter"); };
    CHECK_THROWS_AS(send(watched.person, setAge, 2), std::logic_error);
    msg(toId(watched.person), "didChangeValueForKey:", toId(String("age")));
    send(watched.person, setAge, 3);
    CHECK(watched.log == Log{"will age", "will age", "2>3"});
}

TEST_CASE("an object outlives a warm setter that drops its last owner", "[cxx]") {
    WatchedPerson watched;
    const Weak<Object> weak = watched.person;
    watched.inSetter = [&] { watched.person = nullptr; };
    send(*watched.person, setAge, 2);
    CHECK(watched.log == Log{"1>2"});
    CHECK_FALSE(weak.lock());
}

TEST_CASE("a warm setter does not keep a cancelled closure", "[cxx]") {
    Log log;
    const Ref<Object> person = newPerson();
    Observation watch = observe<int>(person, "age", [captured = Witness("gone", log)] {});
    send(person, setAge, 1);
    watch.cancel();
    CHECK(log == Log{"gone"});
}

TEST_CASE("an object at a dead one's address has its own observers", "[cxx]") {
    const ClassHandle cls = newPersonClass().handle();
    std::vector<int> heard;
    for (int round = 0; round < 3; ++round) {
        const Ref<Object> person = cls.make();
        observe<int>(person, "age", [&heard, round] { heard.push_back(round); }).detach();
        send(person, setAge, 1);
    }
    CHECK(heard == std::vector<int>{0, 1, 2});
}

TEST_CASE("a change dictionary follows an override of valueForKey:", "[KVO-11]") {
    Log log;
    const ClassHandle cls = newPersonClass().handle();
    const Ref<Object> person = cls.make();
    const Ref<Recorder> recorder = newRecorder(log);
    recorder->watch(person, "age", New);
    send(person, setAge, 1);
    addMethod(cls.get(), "valueForKey:", "@@:@", [](id, SEL, id) { return toId(String("mine")); });
    send(person, setAge, 2);
    recorder->unwatch(person, "age");
    CHECK(log == Log{"age new=1", "age new=mine"});
}

TEST_CASE("a mutable key is read afresh each time", "[KVC-1]") {
    const AutoreleasePool pool;
    const Ref<Object> person = newPerson();
    setValueForKey(person, "height", 180);
    id key = msg<id>(objc_getClass("NSMutableString"), "stringWithString:", toId(String("age")));
    const auto value = [&] {
        return msg<int>(msg<id>(toId(person), "valueForKey:", key), "intValue");
    };
    CHECK(value() == 0);
    msg(key, "setString:", toId(String("height")));
    CHECK(value() == 180);
}

TEST_CASE("a change dictionary is a dictionary like any other", "[KVO-11]") {
    using Callback = void(String, Object*, Dictionary, void*);
    Dictionary change;
    const Ref<Object> observer = newPerson();
    extendObject(observer).method(
        Selector<Callback>("observeValueForKeyPath:ofObject:change:context:"),
        [&](Object&, const String&, Object*, const Dictionary& given, void*) { change = given; });
    const Ref<Object> person = newPerson();
    msg(toId(person), "addObserver:forKeyPath:options:context:", toId(observer),
        toId(String("age")), New | Old, nullptr);
    send(person, setAge, 7);
    msg(toId(person), "removeObserver:forKeyPath:", toId(observer), toId(String("age")));

    const Dictionary plain{{"kind", 1}, {"new", 7}, {"old", 0}};
    CHECK(change.size() == 3);
    CHECK(msg<BOOL>(toId(change), "isEqual:", toId(plain)));
    CHECK(msg<BOOL>(toId(plain), "isEqual:", toId(change)));
    CHECK(description(change) == description(plain));
    CHECK_FALSE(change.get(String("indexes")));
    CHECK_FALSE(change.get(Number(1)));
    int entries = 0;
    for (const Ref<Object>& key : change) {
        entries += brief(plain.get(key)) == brief(change.get(key)) ? 1 : 0;
    }
    CHECK(entries == 3);
    const Ref<Object> copy = detail::adoptId(msg<id>(toId(change), "mutableCopy"));
    CHECK(msg<BOOL>(toId(copy), "isEqual:", toId(plain)));
}

TEST_CASE("a key is found once its type can be boxed, though no class has changed", "[cxx]") {
    struct Motto {  // A signature cannot tell that it can be copied, but `box` can.
        explicit Motto(std::string text) : text(std::move(text)) {}
        std::string text;
    };
    const Ref<Object> person = newPerson();
    extendClass(classOf(person)).method(Selector<Motto()>("motto"), [](Object&) {
        return Motto("onward");
    });
    const auto read = [&] { return msg<id>(toId(person), "valueForKey:", toId(String("motto"))); };
    const AutoreleasePool pool;
    REQUIRE_THROWS_AS(read(), Error);

    box(Motto("any"));
    CHECK(unbox<Motto>(reinterpret_cast<Object*>(read())).text == "onward");
}
