// Google Benchmark's main, but in a process that has had a second thread, as most programs have:
// until then, shared_ptr and malloc skip their atomic instructions.
#include <benchmark/benchmark.h>

#include <sstream>
#include <string_view>
#include <thread>

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    const std::string_view mode = argc == 2 ? argv[1] : "";
    if (mode != "--no-thread") {
        if (mode != "--threads" && benchmark::ReportUnrecognizedArguments(argc, argv)) {
            return 2;
        }
        std::thread([] {}).join();
    }
    if (mode == "--threads") {
        // Once through first, so that both sides of each row meet classes that are shared.
        benchmark::JSONReporter unseen;
        std::ostringstream ignored;
        unseen.SetOutputStream(&ignored);
        benchmark::RunSpecifiedBenchmarks(&unseen);
    }
    benchmark::RunSpecifiedBenchmarks();
}
