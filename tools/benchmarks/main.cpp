// Runs the benchmarks and prints each operation's time as a ratio to its peer's. A benchmark is
// named "operation/miniobjc" or "operation/peer".
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string>
#include <thread>
#include <vector>

namespace {

class RatioTable : public benchmark::BenchmarkReporter {
public:
    bool ReportContext(const Context& /*context*/) override { return true; }

    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs) {
            if (run.run_type == Run::RT_Iteration) {
                const std::string& name = run.run_name.function_name;
                const std::size_t slash = name.find('/');
                times_[name.substr(0, slash)][name.substr(slash + 1)].push_back(
                    run.GetAdjustedCPUTime());
            }
        }
    }

    void Finalize() override {
        fmt::print("{:<26} {:>10}   {:<20} {:>9} {:>7}\n", "operation", "miniobjc", "against", "",
                   "ratio");
        for (const auto& [operation, bySystem] : times_) {
            const auto ours = bySystem.find("miniobjc");
            for (const auto& [peer, times] : bySystem) {
                if (ours != bySystem.end() && peer != ours->first) {
                    fmt::print("{:<26} {:>7.2f} ns   {:<20} {:>6.2f} ns {:>6.2f}x\n", operation,
                               median(ours->second), peer, median(times),
                               median(ours->second) / median(times));
                }
            }
        }
    }

private:
    static double median(std::vector<double> times) {
        std::sort(times.begin(), times.end());
        return times[times.size() / 2];
    }

    std::map<std::string, std::map<std::string, std::vector<double>>> times_;
};

}  // namespace

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) {
        return 2;
    }
    // Until a second thread has started, both we and shared_ptr skip atomic operations.
    std::thread([] {}).join();
    RatioTable table;
    return benchmark::RunSpecifiedBenchmarks(&table) != 0 ? 0 : 1;
}
