// Setters whose encodings do not tell how their arguments and results are passed.
#include <array>
#include <complex>
#include <stdexcept>

#include "observing/fixtures.hpp"
#include "support/catch.hpp"

using namespace miniobjc;
using namespace test;

namespace {

using Float4 = float __attribute__((vector_size(16)));

struct [[gnu::packed]] Packed {
    char kind;
    int size;
};

struct Body {
    Float4 position;
    float mass;
};

struct Aligned {
    char kind;
    alignas(16) int value;
};

using LargeArray = std::array<long, 500>;

/// Observes "value" in a class that has the given setter. The observer works hard enough to
/// overwrite every register that it may.
struct Watched {
    template <class Setter>
    Watched(const char* types, Setter setter, const char* name = "setValue:")
        : selector(sel_registerName(name)) {
        addMethod(cls.get(), "value", "^v@:", [](id self, SEL) -> void* { return self; });
        class_addMethod(cls.get(), selector, reinterpret_cast<IMP>(+setter), types);
        watch = observeChanges(object, "value", Observe::Prior, [this](const Change& change) {
            volatile long double noise = 1;
            noise = std::abs(std::sqrt(std::complex<long double>(noise, 2)));
            log.push_back(change.isPrior ? "will" : "did " + brief(change.indexes));
            if (!change.isPrior && observerThrows) {
                throw std::logic_error("observer");
            }
        });
    }

    template <class Result = void, class... Arguments>
    Result set(Arguments... arguments) const {
        const IMP imp = class_getMethodImplementation(classOf(object).get(), selector);
        return reinterpret_cast<Result (*)(id, SEL, Arguments...)>(imp)(toId(object), selector,
                                                                        std::move(arguments)...);
    }
    bool wasHeardOnce() const { return log == Log{"will", "did nil"}; }

    Log log;
    bool observerThrows = false;
    SEL selector;
    ClassHandle cls = newClass("Odd");
    Ref<Object> object = cls.make();
    Observation watch;
};

/// What a setter that returns its argument gives back while it is observed.
template <class T>
T echoed(const std::string& encoding, const T& value) {
    const Watched watched((encoding + "@:" + encoding).c_str(),
                          [](id, SEL, T given) { return given; });
    T result = watched.set<T>(value);
    CHECK(watched.wasHeardOnce());
    return result;
}

}  // namespace

TEST_CASE("an observed setter's argument and result pass untouched", "[KVO-11][KVO-12]") {
    const Packed packed = echoed("{Packed=ci}", Packed{1, 1234});
    CHECK((packed.kind == 1 && packed.size == 1234));
    const Body body = echoed("{Body=f}", Body{{1, 2, 3, 4}, 5});
    CHECK((body.position[3] == 4 && body.mass == 5));
    CHECK(echoed("?", Float4{1, 2, 3, 4})[2] == 3);
    CHECK(echoed("{Aligned=ci}", Aligned{1, 9}).value == 9);
    CHECK(echoed("D", 1.0L / 3) == 1.0L / 3);
    CHECK(echoed("{pair=dq}", std::complex<double>(1, 2)) == std::complex<double>(1, 2));
    CHECK(echoed("{Text=}", std::string(40, 'x')) == std::string(40, 'x'));
    CHECK(echoed("B", true));
    LargeArray large{};
    large.back() = 7;
    CHECK(echoed("{Large=}", large) == large);
}

TEST_CASE("the size in an encoding keeps a wide enum from a setter of int", "[KVO-9]") {
    static long stored;
    const Watched watched("v24@0:8i16", [](id, SEL, long given) { stored = given; });
    watched.set(1L << 40);
    CHECK(stored == 1L << 40);
    CHECK(class_getMethodImplementation(classOf(watched.object).get(), watched.selector) !=
          class_getMethodImplementation(
              classOf(Watched("v20@0:8i16", [](id, SEL, int) {}).object).get(), watched.selector));
}

TEST_CASE("exceptions pass through a setter of any signature", "[KVO-46][KTRAP-9]") {
    Watched watched("v@:{Large=}", [](id, SEL, LargeArray given) {
        if (given[0] != 0) {
            throw std::range_error("setter");
        }
    });
    // Caught by the setter's very caller, whose stack pointer is the same as the assembly's.
    const auto imp = reinterpret_cast<void (*)(id, SEL, LargeArray)>(
        class_getMethodImplementation(classOf(watched.object).get(), watched.selector));
    CHECK_THROWS_AS(imp(toId(watched.object), watched.selector, LargeArray{1}), std::range_error);
    CHECK_THROWS_AS(watched.set(LargeArray{1}), std::range_error);
    CHECK(std::exchange(watched.log, {}) == Log{"will", "will"});

    watched.observerThrows = true;
    CHECK_THROWS_AS(watched.set(LargeArray{}), std::logic_error);
    CHECK(watched.wasHeardOnce());
    CHECK(countOf(watched.object) == 1);
}

TEST_CASE("a C++ setter that returns a value notifies, and its result is not lost", "[KVO-12]") {
    using Token = std::shared_ptr<int>;
    const Selector<Token(int)> setLevel("setLevel:");
    const Token token = std::make_shared<int>(0);
    const Ref<Object> object =
        extendClass(newClass("Tank"))
            .method(Selector<int()>("level"), [&](Object&) { return *token; })
            .method(setLevel,
                    [&](Object&, int level) {
                        *token = level;
                        return Token(token);
                    })
            .handle()
            .make();
    std::vector<int> seen;
    const Observation watch = observe<int>(object, "level", [&](int level) {
        level < 0 ? throw std::logic_error("observer") : seen.push_back(level);
    });
    CHECK(send(object, setLevel, 1) == token);
    setValueForKey(object, "level", 2);
    CHECK_THROWS_AS(send(object, setLevel, -1), std::logic_error);
    CHECK(seen == std::vector<int>{1, 2});
    CHECK(token.use_count() == 1);
}

TEST_CASE("a mutator's index is found after any element but a struct", "[KVO-40]") {
    const char* name = "insertObject:inValueAtIndex:";
    const Watched number(
        "v@:dQ", [](id, SEL, double, std::size_t) {}, name);
    number.set(0.5, std::size_t{3});
    CHECK(number.log.back() == "did [3]");

    const Watched answering(
        "B@:@i", [](id, SEL, id, int index) { return index == 4; }, name);
    CHECK(answering.set<bool>(toId(null()), 4));
    CHECK(answering.log.back() == "did [4]");

    static int stored;
    const Watched packed(
        "v@:{Packed=ci}Q",
        [](id, SEL, Packed given, std::size_t index) {
            stored = given.size + static_cast<int>(index);
        },
        name);
    packed.set(Packed{1, 1000}, std::size_t{5});
    CHECK(stored == 1005);
    CHECK(packed.wasHeardOnce());
}

TEST_CASE("a value that cannot be boxed reads as nil, or as itself for a closure", "[KVO-15]") {
    struct Meter : Object {
        long double reading = 0;
    };
    const Selector<void(long double)> setReading("setReading:");
    defineClass<Meter>("Meter")
        .method(Selector<long double()>("reading"), [](Meter& self) { return self.reading; })
        .method(setReading, [](Meter& self, long double value) { self.reading = value; });
    const Ref<Meter> meter = make<Meter>();
    Log log;
    const Ref<Recorder> recorder = newRecorder(log);
    recorder->watch(meter, "reading", Old | New);
    long double seen = 0;
    const Observation watch =
        observe<long double>(meter, "reading", [&](long double value) { seen = value; });
    send(meter, setReading, 1.0L / 3);
    CHECK(seen == 1.0L / 3);
    CHECK(log == Log{"reading old=<null> new=<null>"});
}
