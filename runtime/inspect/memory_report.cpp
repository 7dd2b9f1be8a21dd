// The memory reports as text, and the environment variables that ask for them.
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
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

std::string writeLiveObjects() {
    std::size_t total = 0;
    std::string lines;
    for (const LiveObjects& live : countByClass()) {
        total += live.count;
        lines += fmt::format("{:>6} {}\n", live.count, live.className);
    }
    return heading(total, "live object") + lines;
}

std::string writeReport() {
    const std::vector<RetainCycle> cycles = retainCycles();
    std::string text = writeLiveObjects() + heading(cycles.size(), "retain cycle");
    for (const RetainCycle& cycle : cycles) {
        text += fmt::format("    {} ({} object{})\n", cycle.path, cycle.objectCount,
                            cycle.objectCount == 1 ? "" : "s");
    }
    return text;
}

[[noreturn]] void writeReportAndEnd(int pipe) noexcept {
    constexpr unsigned patienceSeconds = 60;
    for (const int number : {SIGSEGV, SIGBUS, SIGABRT, SIGALRM}) {
        std::signal(number, [](int) { _exit(1); });
    }
    alarm(patienceSeconds);
    const std::string text = writeReport();
    _exit(write(pipe, text.data(), text.size()) < 0 ? 1 : 0);
}

/// Other threads may go on changing their objects while this one exits. In a forked copy of the
/// process they stand still. One may have stopped in mid-change, though, or a getter may read a
/// static that is gone by now. Then only the copy crashes, and the result is empty.
std::string reportFromCopy() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        return {};
    }
    const pid_t copy = fork();
    if (copy == 0) {
        writeReportAndEnd(ends[1]);
    }
    close(ends[1]);
    std::string text;
    std::array<char, BUFSIZ> part{};
    while (const ssize_t size = read(ends[0], part.data(), part.size())) {
        if (size < 0 && errno != EINTR) {
            break;
        }
        text.append(part.data(), std::max<ssize_t>(size, 0));
    }
    close(ends[0]);
    if (copy > 0) {
        waitpid(copy, nullptr, 0);
    }
    return text;
}

std::string reportAtExit() {
    constexpr int attempts = 5;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        if (std::string text = reportFromCopy(); !text.empty()) {
            return text;
        }
    }
    return writeLiveObjects() +
           "The search for retain cycles failed: an object was in mid-change, or a getter "
           "crashed.\n";
}

void printAtExit() {
    std::string text = reportAtExit();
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
        std::atexit(printAtExit);  // Registered first, so it runs after static destructors.
    }
}

std::vector<LiveObjects> liveObjects() {
    return reportingErrors(countByClass);
}

std::string memoryReport() {
    return reportingErrors(writeReport);
}

}  // namespace miniobjc
