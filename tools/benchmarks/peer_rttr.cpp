// RTTR's invoke, with the method looked up and the arguments boxed beforehand, as ours are.
#include <rttr/registration>

#include "harness.hpp"

namespace {

struct Counter {
    int add(int first, int second) { return value + first + second; }
    int value = 1;
};

const Measure byName("call-by-name/peer", [](State& state) {
    Counter counter;
    const rttr::method method = rttr::type::get<Counter>().get_method("add");
    const rttr::variant first = 2;
    const rttr::variant second = 3;
    const auto call = [&](Counter* object) { return method.invoke(*object, first, second); };
    repeat(state, &counter, call);
    expect(state, call(&counter).to_int() == 6);
});

}  // namespace

RTTR_REGISTRATION {
    rttr::registration::class_<Counter>("Counter").method("add", &Counter::add);
}
