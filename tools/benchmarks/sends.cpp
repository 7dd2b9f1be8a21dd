// Typed sends, in the patterns in which peer_cxx.cpp makes virtual calls.
#include <objc/runtime.h>

#include <miniobjc/miniobjc.hpp>

#include "harness.hpp"

using namespace miniobjc;

namespace {

struct Adder : Object {
    int value = 1;
};

template <int Index>
struct AdderKind : Adder {};

constinit Selector<int(int)> plus{"plus:"};

template <int Index>
constexpr char numberedName[] = {
    'm', '0' + Index / 100, '0' + Index / 10 % 10, '0' + Index % 10, ':', '\0'};
template <int Index>
constinit Selector<int(int)> numbered{numberedName<Index>};

template <int Index>
int numberedMethod(Adder* self, SEL /*selector*/, int amount) {
    return self->value + amount + Index;
}

template <int... Index>
void addNumberedMethods(ClassHandle cls, std::integer_sequence<int, Index...> /*indexes*/) {
    (class_addMethod(cls.get(), sel_registerName(numberedName<Index>),
                     reinterpret_cast<IMP>(reinterpret_cast<void*>(numberedMethod<Index>)), "i@:i"),
     ...);
}

template <int Index>
Ref<Adder> makeKind() {
    [[maybe_unused]] static const ClassHandle cls =
        defineClass<AdderKind<Index>, Adder>("Adder" + std::to_string(Index))
            .method(plus, [](Adder& self, int amount) { return self.value + amount + Index; });
    return make<AdderKind<Index>>();
}

[[maybe_unused]] const ClassHandle adderClass = defineClass<Adder>("Adder");

constexpr auto sendPlus = [](Adder* receiver) { return send(receiver, plus, 1); };

void sendToOne(State& state) {
    const Ref<Adder> adder = makeKind<1>();
    repeat(state, adder.get(), sendPlus);
    expect(state, sendPlus(adder.get()) == 3);
}
const Measure one("send/miniobjc", sendToOne);
const MeasureOnTwoThreads oneEach("threads-send", sendToOne);

const Measure manyClasses("send-classes/miniobjc", [](State& state) {
    [&]<int... Index>(std::integer_sequence<int, Index...>) {
        const std::array owners{makeKind<Index>()...};
        repeatInTurn<Adder>(state, {owners[Index].get()...}, sendPlus);
    }
    (std::make_integer_sequence<int, classCount>());
});

const Measure manySelectors("send-selectors/miniobjc", [](State& state) {
    constexpr auto indexes = std::make_integer_sequence<int, selectorCount>();
    static const ClassHandle wide = [&] {
        const ClassHandle cls = defineClass<AdderKind<classCount>, Adder>("WideAdder");
        addNumberedMethods(cls, indexes);
        return cls;
    }();
    const Ref<Adder> adder = makeAs<AdderKind<classCount>>(wide);
    repeatEach(
        state, adder.get(),
        [](Adder* receiver, auto index) { return send(receiver, numbered<index()>, 1); }, indexes);
    expect(state, send(adder, numbered<7>, 1) == 9);
});

}  // namespace
