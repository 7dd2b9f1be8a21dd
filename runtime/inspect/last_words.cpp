#include "inspect/last_words.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>

#include "core/base/process.hpp"

namespace miniobjc::runtime {
namespace {

constexpr std::size_t signalStackSize = 512 << 10;
constexpr unsigned patienceSeconds = 10;

void (*speaker)(FatalSignal) noexcept = nullptr;
constinit std::atomic<int> firstSignal{0};
constinit thread_local std::uintptr_t stackLimit = 0;

void dieOfFirstSignal(int /*unused*/ = 0) {
    sigset_t all;
    sigfillset(&all);
    std::signal(firstSignal, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &all, nullptr);
    std::raise(firstSignal);
}

void handle(int number, siginfo_t* info, void* /*context*/) {
    if (int none = 0; !firstSignal.compare_exchange_strong(none, number)) {
        while (true) {
            pause();  // The first is being dealt with, or else its alarm will come.
        }
    }
    std::signal(SIGALRM, dieOfFirstSignal);
    alarm(patienceSeconds);
    constexpr std::uintptr_t near = 1 << 20;
    const auto address = reinterpret_cast<std::uintptr_t>(info->si_addr);
    speaker(
        {number, number == SIGSEGV && stackLimit != 0 && address + near - stackLimit < 2 * near});
    // A fault happens again when we return, and so leaves a core file that shows its place.
    const bool happensAgain = (number == SIGSEGV || number == SIGBUS) && info->si_code > 0;
    if (happensAgain) {
        std::signal(number, SIG_DFL);
    } else {
        dieOfFirstSignal();
    }
}

}  // namespace

void watchFatalSignals(void (*speak)(FatalSignal signal) noexcept) {
    speaker = speak;
    struct sigaction action {};
    action.sa_sigaction = handle;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaddset(&action.sa_mask, SIGINT);
    for (const int number : {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGTRAP, SIGINT}) {
        struct sigaction former {};
        if (sigaction(number, nullptr, &former) == 0 && former.sa_handler == SIG_DFL) {
            sigaction(number, &action, nullptr);
        }
    }
}

SignalStack::SignalStack() {
    stack_t former{};
    if (speaker == nullptr || sigaltstack(nullptr, &former) != 0) {
        return;
    }
    stackLimit = stackOfThisThread().begin;
    if ((former.ss_flags & SS_DISABLE) == 0) {
        return;
    }
    void* memory =
        mmap(nullptr, signalStackSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory != MAP_FAILED) {
        memory_ = memory;
        const stack_t stack{memory, 0, signalStackSize};
        sigaltstack(&stack, nullptr);
    }
}

SignalStack::~SignalStack() {
    if (memory_ != nullptr) {
        const stack_t none{nullptr, SS_DISABLE, 0};
        sigaltstack(&none, nullptr);
        munmap(memory_, signalStackSize);
    }
}

}  // namespace miniobjc::runtime
