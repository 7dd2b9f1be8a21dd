#include <array>
#include <memory>
#include <optional>
#include <thread>
#include <variant>

#include <miniobjc/reflection.hpp>

#include "observing/fixtures.hpp"
#include "support/catch.hpp"

using namespace miniobjc;
using namespace test;

namespace {

enum class Gear { Park, Drive };

struct CarEngine : Object {
    int rpm = 0;
};

struct Car : Object {
    std::string plate;
    std::vector<int> trips;
    std::pair<float, int> tyre;  // Passed in registers, but with no encoding to say which.
    Gear gear = Gear::Park;
    Ref<CarEngine> engine;
};

Ref<Car> newCar() {
    [[maybe_unused]] static const ClassHandle engine =
        defineClass<CarEngine>("Engine").property<&CarEngine::rpm>("rpm");
    [[maybe_unused]] static const ClassHandle car = defineClass<Car>("Car")
                                                        .property<&Car::plate>("plate")
                                                        .property<&Car::trips>("trips")
                                                        .property<&Car::tyre>("tyre")
                                                        .property<&Car::gear>("gear")
                                                        .property<&Car::engine>("engine");
    return make<Car>();
}

template <class T>
void checkObserved(const char* key, const char* setter, const T& value) {
    const Ref<Car> car = newCar();
    std::vector<T> seen;
    const Observation watch = observe<T>(car, key, [&](const T& before, const T& after) {
        seen = {before, after};
    });
    send(car, Selector<void(T)>(setter), value);
    CHECK((seen == std::vector<T>{T(), value}));
}

}  // namespace

TEST_CASE("a closure gets old and new as real values of any type", "[cxx][KVO-11]") {
    checkObserved("plate", "setPlate:", std::string(40, 'x'));
    checkObserved("trips", "setTrips:", std::vector<int>{1, 2});
    checkObserved("tyre", "setTyre:", std::pair{2.5F, 17});
    checkObserved("gear", "setGear:", Gear::Drive);
    newCar();
    checkObserved("engine", "setEngine:", make<CarEngine>());
}

TEST_CASE("a broken path gives an empty value, and Ref<Object> takes anything", "[cxx][KVO-37]") {
    const Ref<Car> car = newCar();
    std::vector<int> seen;
    Log boxed;
    const Observation typed = observe<int>(
        car, "engine.rpm",
        [&](int before, int after) {
            seen.insert(seen.end(), {before, after});
        },
        Observe::Initial);
    const Observation any = observe<Ref<Object>>(
        car, "engine.rpm", [&](const Ref<Object>& after) { boxed.push_back(brief(after)); });

    setValueForKey(car, "engine", make<CarEngine>(900));
    setValueForKey(car, "engine", nullptr);
    CHECK(seen == std::vector<int>{0, 0, 0, 900, 900, 0});
    CHECK(boxed == Log{"900", "nil"});
}

TEST_CASE("a path may lead into a struct or a container, and out again", "[cxx][KVO-58]") {
    struct Seat {
        float height = 0;
        Ref<CarEngine> motor;
    };
    struct Coach : Object {
        Seat seat;
        std::vector<int> stops;
        std::optional<Ref<CarEngine>> spare;
        std::variant<int, Seat> extra;
    };
    newCar();
    defineStruct<Seat>("CoachSeat").field<&Seat::height>("height").field<&Seat::motor>("motor");
    defineClass<Coach>("Coach")
        .property<&Coach::seat>("seat")
        .property<&Coach::stops>("stops")
        .property<&Coach::spare>("spare")
        .property<&Coach::extra>("extra");
    const Ref<Coach> coach = make<Coach>();
    const Ref<CarEngine> engine = make<CarEngine>(1);
    Log log;
    const Ref<Recorder> recorder = newRecorder(log);
    std::vector<float> seen;
    const auto note = [&](auto before, auto after) {
        seen.insert(seen.end(), {static_cast<float>(before), static_cast<float>(after)});
    };
    {
        const Observation watch = observe<float>(coach, "seat.height", note);
        setValueForKey(coach, "seat.height", 2.5F);
        CHECK(std::exchange(seen, {}) == std::vector<float>{0, 2.5F});
    }
    for (const std::string link : {"seat.motor", "spare"}) {
        setValueForKey(engine, "rpm", 1);
        const Observation watch = observe<int>(coach, link + ".rpm", note);
        setValueForKey(coach, link, engine);
        setValueForKey(engine, "rpm", 2);
        CHECK(std::exchange(seen, {}) == std::vector<float>{0, 1, 1, 2});
    }
    const Observation second = observe<int>(coach, "stops.1", note);
    recorder->watch(coach, "stops.1", Old | New);
    setValueForKey(coach, "stops", std::vector<int>{4, 5});
    setValueForKey(coach, "stops", std::vector<int>{4});
    CHECK(log == Log{"stops.1 old=<null> new=5", "stops.1 old=5 new=<null>"});
    const Observation maybe = observe<float>(coach, "extra.height", note);
    setValueForKey(coach, "extra", std::variant<int, Seat>(Seat{7, nullptr}));
    CHECK(seen == std::vector<float>{0, 5, 5, 0, 0, 7});

    CHECK(errorFrom(ErrorKind::WrongType, [&] {
              static_cast<void>(observe<int>(coach, "seat.height", [] {}));
          }) == "observe: the part 'height' of a CoachSeat is of type float, not int");
    errorFrom(ErrorKind::UndefinedKey,
              [&] { static_cast<void>(observe<float>(coach, "seat.hieght", [] {})); });
}

TEST_CASE("a wrong type or an unknown key is an error at registration", "[cxx]") {
    const Ref<Car> car = newCar();
    const auto errorFor = [&]<class T>(ErrorKind kind, const char* path, T /*type*/) {
        return errorFrom(kind, [&] { static_cast<void>(observe<T>(car, path, [] {})); });
    };
    const std::string keys = "Its keys are: engine, gear, plate, trips, tyre.";
    CHECK(errorFor(ErrorKind::WrongType, "plate", 0) ==
          "observe: the key 'plate' of Car is of type std::string, not int. " + keys);
    CHECK(errorFor(ErrorKind::UndefinedKey, "plte", 0).ends_with("Did you mean 'plate'? " + keys));
    CHECK(errorFor(ErrorKind::UndefinedKey, "engine.rmp", 0).ends_with("Its keys are: rpm."));
    errorFor(ErrorKind::WrongType, "engine.rpm", 0.0);
    errorFor(ErrorKind::WrongType, "engine", 0);
    errorFor(ErrorKind::WrongType, "engine", Ref<Car>());
    errorFor(ErrorKind::WrongType, "gear", Ref<Car>());
    errorFrom(ErrorKind::InvalidArgument,
              [] { static_cast<void>(observe<int>(Ref<Car>(), "rpm", [] {})); });
    CHECK_FALSE(isNotifying(car));

    const HandledErrors handled;
    CHECK_FALSE(observe<int>(car, "plate", [] {}));
    CHECK(handled.errors.size() == 1);
}

TEST_CASE("an Observation ends exactly its own registration",
          "[cxx][KTRAP-1][KTRAP-3][KTRAP-4][KTRAP-7]") {
    Ref<Object> person = newPerson();
    Log log;
    Observation first = observe<int>(person, "age", [&] { log.emplace_back("first"); });
    Observation once;
    once = observe<int>(person, "age", [&, captured = Witness("closure gone", log)] {
        once.cancel();
        log.push_back(captured.name.substr(0, 7));
    });
    observe<int>(person, "age", [&, captured = Witness("detached gone", log)] {
        log.emplace_back("detached");
    }).detach();

    send(person, setAge, 1);
    once.cancel();
    const Observation moved = std::move(first);
    send(person, setAge, 2);
    CHECK(moved);
    person = nullptr;
    CHECK_FALSE(moved);
    CHECK(log == Log{"detached", "closure", "closure gone", "first", "detached", "first",
                     "detached gone"});
}

TEST_CASE("observeChanges gives prior calls and edits", "[cxx][KVO-17][KVO-42]") {
    const Ref<Object> person = newPerson();
    Log log;
    const Observation watch =
        observeChanges(person, "friend", Observe::New | Observe::Prior, [&](const Change& change) {
            log.push_back((change.kind == ChangeKind::Insertion ? "insert at " : "other ") +
                          brief(change.indexes) + " " +
                          (change.isPrior ? "soon" : brief(change.after)));
        });
    msg(toId(mutableArrayForKey(person, "friend")), "addObject:", toId(String("a")));
    CHECK(log == Log{"insert at [0] soon", "insert at [0] [a]"});
}

TEST_CASE("forty observed properties and forty associations share one object", "[cxx][KVO-9]") {
    constexpr int count = 40;
    const auto forEachProperty = [](const auto& visit) {
        int index = 0;
        const auto visitAll = [&](auto... samples) {
            ((visit(index, "p" + std::to_string(index), samples), ++index), ...);
        };
        for (int round = 0; round < count / 8; ++round) {
            visitAll(char{}, short{}, 0, 0U, 0L, 0ULL, 0.0F, 0.0);
        }
    };
    ClassDraft<Object> draft = draftClass(uniqueName("Crowded"));
    forEachProperty([&]<class T>(int, const std::string& key, T) { draft.field<T>(key); });
    const Ref<Object> object = draft.finish().handle().make();

    const std::array<AssociationKey<int>, count> keys{};
    std::array<std::vector<int>, count> heard;
    std::vector<Observation> watches;
    forEachProperty([&]<class T>(int index, const std::string& key, T) {
        keys[index].set(object, -index);
        watches.push_back(observe<T>(object, key, [&heard, index](T value) {
            heard[index].push_back(static_cast<int>(value));
        }));
    });
    forEachProperty([&]<class T>(int index, const std::string& key, T) {
        send(object, Selector<void(T)>("setP" + key.substr(1) + ":"), static_cast<T>(index + 1));
    });
    forEachProperty([&]<class T>(int index, const std::string& key, T) {
        CHECK(heard[index] == std::vector<int>{index + 1});
        CHECK(send(object, Selector<T()>(key)) == static_cast<T>(index + 1));
        CHECK(keys[index].get(object) == -index);
    });
}

TEST_CASE("an object and its Observation may end at once on two threads",
          "[cxx][KTRAP-3][threads]") {
    const ClassHandle cls = newPersonClass();
    for (int round = 0; round < 200; ++round) {
        Ref<Object> person = cls.make();
        send(person, setFriend, cls.make());
        Observation watch = observe<int>(person, "friend.age", [] {});
        std::thread other([&] { person = nullptr; });
        watch.cancel();
        other.join();
    }
    CHECK_NOTHROW(cls.dispose());
}
