// Hands the loops of objective_c.m to Google Benchmark.
#include <mutex>

#include "harness.hpp"

extern "C" {
void setUpObjects();
void registerLoops();

void measureLoop(const char* name, int (*loop)(int steps)) {
    benchmark::RegisterBenchmark(name, [loop](State& state) {
        static std::once_flag once;
        std::call_once(once, setUpObjects);  // Not at start-up, before the classes are loaded.

        constexpr int batch = 1000;
        bool worked = true;
        while (state.KeepRunningBatch(batch)) {
            worked = loop(batch) != 0 && worked;
        }
        expect(state, worked);
    });
}
}

[[maybe_unused]] static const bool isRegistered = (registerLoops(), true);
