// The memory reports as text, and the environment variables that ask for them.
#include <algorithm>
#include <cstdio>
#include <map>

#include <miniobjc/reports.hpp>

#include "core/base/errors.hpp"
#include "inspect/census.hpp"
#include "startup.hpp"

namespace miniobjc {

using namespace runtime;

namespace {

std::vector<LiveObjects> countByClass() {
    std::map<std::string_view, std::size_t> counts;
    const Census census;
    for (const Citizen& citizen : census.citizens) {
        ++counts[citizen.className];
    }
    std::vector<LiveObjects> live;
    live.reserve(counts.size());
    for (const auto& [name, count] : counts) {
        live.push_back({std::string(name), count});
    }
    std::sort(live.begin(), live.end(), [](const auto& one, const auto& other) {
        return one.count != other.count ? one.count > other.count : one.className < other.className;
    });
    return live;
}

std::string heading(std::size_t count, std::string_view noun) {
    return count == 0 ? fmt::format("No {}s.\n", noun)
                      : fmt::format("{} {}{}:\n", count, noun, count == 1 ? "" : "s");
}

std::string writeReport() {
    std::size_t total = 0;
    std::string lines;
    for (const LiveObjects& live : countByClass()) {
        total += live.count;
        lines += fmt::format("{:>6} {}\n", live.count, live.className);
    }
    const std::vector<RetainCycle> cycles = retainCycles();
    std::string text =
        heading(total, "live object") + lines + heading(cycles.size(), "retain cycle");
    for (const RetainCycle& cycle : cycles) {
        text += fmt::format("    {} ({} object{})\n", cycle.path, cycle.objectCount,
                            cycle.objectCount == 1 ? "" : "s");
    }
    return text;
}

void printAtExit() {
    std::string text = memoryReport();
    text.pop_back();
    std::fflush(stdout);  // So that the report comes last where both go to one pipe.
    log("Memory at exit\n{}", text);
}

/// A misspelt switch would otherwise look like a program with nothing to report.
bool isAskedFor(const char* variable) {
    const char* set = std::getenv(variable);
    const std::string_view value = set != nullptr ? set : "";
    if (!value.empty() && value != "YES" && value != "NO") {
        log("{} is '{}', but it must be YES or NO. Taking it for NO.", variable, value);
    }
    return value == "YES";
}

}  // namespace

void runtime::startReports() {
    if (isAskedFor("MINIOBJC_ZOMBIES") || isAskedFor("NSZombieEnabled")) {
        enableZombies();
    }
    if (isAskedFor("MINIOBJC_LEAKS")) {
        trackObjects();
        std::atexit(
            printAtExit);  // The first to be registered, so it runs after static destructors.
    }
}

std::vector<LiveObjects> liveObjects() {
    return reportingErrors(countByClass);
}

std::string memoryReport() {
    return reportingErrors(writeReport);
}

}  // namespace miniobjc
