// Hands the loops that are written in C and Objective-C to Google Benchmark.
#include "harness.hpp"

extern "C" void measureLoop(const char* name, int (*loop)(int steps), int batch) {
    auto* added = benchmark::RegisterBenchmark(name, [=](State& state) {
        bool worked = loop(batch) != 0;  // Not timed: it makes what the loop keeps.
        while (state.KeepRunningBatch(batch)) {
            worked = loop(batch) != 0 && worked;
        }
        expect(state, worked);
    });
    added->MeasureProcessCPUTime();  // A queue does its work on another thread.
}
