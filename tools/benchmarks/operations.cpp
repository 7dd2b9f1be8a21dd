// Each operation, and the plain C++ that an engineer would otherwise write. DoNotOptimize on the
// receiver keeps the compiler from knowing its class or hoisting a load out of the loop.
#include <benchmark/benchmark.h>

#include <memory>

#include <miniobjc/miniobjc.hpp>

using namespace miniobjc;

/// Not in the unnamed namespace, where the compiler would know that nothing overrides `plus`.
struct VirtualCounter {
    virtual ~VirtualCounter() = default;
    virtual int plus(int amount);
    int value = 1;
};

[[gnu::noinline]] int VirtualCounter::plus(int amount) {
    return value + amount;
}

namespace {

struct Counter : Object {
    int value = 1;
};

constinit Selector<int(int)> plus{"plus:"};

Ref<Counter> makeCounter() {
    [[maybe_unused]] static const ClassHandle cls = defineClass<Counter>("Counter").method(
        plus, [](Counter& self, int amount) { return self.value + amount; });
    return make<Counter>();
}

template <class Owner, class Operation>
void repeat(benchmark::State& state, Owner owner, Operation operation) {
    for ([[maybe_unused]] auto step : state) {
        benchmark::DoNotOptimize(owner);
        auto result = operation(owner);
        benchmark::DoNotOptimize(result);
    }
}

void typedSend(benchmark::State& state) {
    const Ref<Counter> counter = makeCounter();
    repeat(state, counter.get(), [](Counter* receiver) { return send(receiver, plus, 1); });
}
BENCHMARK(typedSend)->Name("typed send, warm/miniobjc");

void virtualCall(benchmark::State& state) {
    const auto counter = std::make_unique<VirtualCounter>();
    repeat(state, counter.get(), [](VirtualCounter* receiver) { return receiver->plus(1); });
}
BENCHMARK(virtualCall)->Name("typed send, warm/virtual call");

void copyRef(benchmark::State& state) {
    repeat(state, makeCounter(), [](const auto& owner) { return owner; });
}
BENCHMARK(copyRef)->Name("retain + release/miniobjc");

void copySharedPtr(benchmark::State& state) {
    repeat(state, std::make_shared<VirtualCounter>(), [](const auto& owner) { return owner; });
}
BENCHMARK(copySharedPtr)->Name("retain + release/shared_ptr copy");

}  // namespace
