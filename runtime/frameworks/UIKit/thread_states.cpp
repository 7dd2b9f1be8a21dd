#include "frameworks/UIKit/thread_states.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <fstream>

#include "gcd/run_loop_support.hpp"
#include "modules/backtrace.hpp"
#include "modules/thread_files.hpp"

namespace miniobjc::uikit {
namespace {

using Activity = ThreadState::Activity;

std::ifstream fileOfThread(pid_t thread, const char* name) {
    return std::ifstream("/proc/self/task/" + std::to_string(thread) + "/" + name);
}

std::string statusOfThread(pid_t thread, const std::string& field) {
    std::ifstream file = fileOfThread(thread, "status");
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with(field + ":\t")) {
            return line.substr(field.size() + 2);
        }
    }
    return {};
}

/// Every kind of lock and condition waits on a futex, whose fourth argument is the deadline.
Activity activityOfThread(pid_t thread) {
    std::string call;
    std::array<std::string, 4> arguments;
    fileOfThread(thread, "syscall") >> call >> arguments[0] >> arguments[1] >> arguments[2] >>
        arguments[3];
    std::string function;  // Under an emulator, the number of the call is not ours.
    fileOfThread(thread, "wchan") >> function;
    if (!statusOfThread(thread, "State").starts_with('S') || call == "running") {
        return Activity::Running;
    }
    if (call == std::to_string(SYS_futex) || function.find("futex") != std::string::npos) {
        return arguments[3] == "0x0" ? Activity::WaitingForEver : Activity::WaitingAWhile;
    }
    if (call == std::to_string(SYS_clock_nanosleep) ||
        function.find("nanosleep") != std::string::npos) {
        return Activity::Sleeping;
    }
    return function.ends_with("pause") ? Activity::WaitingForEver : Activity::WaitingForInput;
}

/// Those are older than the caller, and block every signal, even one that nobody blocks on purpose.
bool isHelperOfATool(const ThreadState& state) {
    const auto blocked = std::strtoull(statusOfThread(state.thread, "SigBlk").c_str(), nullptr, 16);
    return state.thread < gettid() && state.activity != Activity::Running &&
           (blocked >> (SIGWINCH - 1) & 1) != 0;
}

constinit std::array<void*, 64> mainFrames{};
constinit std::atomic<std::size_t> mainFrameCount{0};

void noteMainFrames(int /*signal*/) {
    std::size_t count = 0;
    runtime::forEachFrame([&](const runtime::Frame& frame) {
        if (count > 0 || frame.isInterrupted) {
            mainFrames[count++] = reinterpret_cast<void*>(frame.returnAddress);
        }
        return count < mainFrames.size();
    });
    mainFrameCount = count;
}

}  // namespace

ThreadState stateOfThread(pid_t thread) {
    return {thread, activityOfThread(thread),
            statusOfThread(thread, "Name") == runtime::dispatchThreadName,
            std::strtol(statusOfThread(thread, "voluntary_ctxt_switches").c_str(), nullptr, 10)};
}

std::vector<ThreadState> statesOfThreads() {
    std::vector<ThreadState> states;
    for (const pid_t thread : runtime::otherThreads()) {
        if (const ThreadState state = stateOfThread(thread); !isHelperOfATool(state)) {
            states.push_back(state);
        }
    }
    return states;
}

std::string stackOfMainThread() {
    std::signal(SIGURG, noteMainFrames);
    tgkill(getpid(), getpid(), SIGURG);
    for (int naps = 0; naps < 200 && mainFrameCount == 0; ++naps) {
        usleep(10'000);
    }
    return runtime::describe(
        runtime::Backtrace(mainFrames.begin(), mainFrames.begin() + mainFrameCount));
}

}  // namespace miniobjc::uikit
