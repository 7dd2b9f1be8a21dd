// Google Benchmark's main, but in a process that has had a second thread, as most programs have:
// until then, miniobjc, shared_ptr and malloc all skip their atomic instructions.
#include <benchmark/benchmark.h>

#include <string_view>
#include <thread>

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    const bool staysAlone = argc == 2 && std::string_view(argv[1]) == "--no-thread";
    if (!staysAlone) {
        if (benchmark::ReportUnrecognizedArguments(argc, argv)) {
            return 2;
        }
        std::thread([] {}).join();
    }
    benchmark::RunSpecifiedBenchmarks();
}
