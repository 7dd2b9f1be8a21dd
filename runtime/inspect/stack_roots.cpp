#include "inspect/stack_roots.hpp"

#include <fmt/format.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <iterator>
#include <optional>
#include <span>
#include <string>

#include "modules/thread_files.hpp"

namespace miniobjc::runtime {
namespace {

/// A place in glibc's descriptor of a thread, which lies above the thread's stack: the head of its
/// list of robust mutexes, since the kernel knows of that. Zero if it does not.
std::uintptr_t descriptorOf(pid_t thread) {
    std::uintptr_t head = 0;
    std::size_t size = 0;
    return syscall(SYS_get_robust_list, thread, &head, &size) == 0 ? head : 0;
}

/// The kernel gives it, as the last word but one, only while the thread is blocked.
std::optional<std::uintptr_t> stackPointerOf(pid_t thread) {
    std::ifstream file(fmt::format("/proc/self/task/{}/syscall", thread));
    const std::vector<std::string> words{std::istream_iterator<std::string>(file), {}};
    return words.size() > 2 ? std::optional(std::stoul(words.end()[-2], nullptr, 16))
                            : std::nullopt;
}

/// Of a thread with no events. If it runs we take plenty, as the recorder has left no words there.
AddressRange stackBelow(std::uintptr_t base, pid_t thread, const FieldReader& reader) {
    constexpr std::size_t page = 4096;
    constexpr std::size_t deepest = 256 << 10;
    std::uintptr_t top = base;
    for (char byte = 0; base - top < deepest && reader.copy(top - page, &byte, 1);) {
        top -= page;
    }
    return {stackPointerOf(thread).value_or(top), base};
}

}  // namespace

std::vector<AddressRange> framesOfUsers(const CallStack& stack, SourceMap& sources) {
    std::vector<AddressRange> ranges;
    const std::vector<Frame>& frames = stack.frames();
    for (std::size_t index = 1; index < frames.size(); ++index) {
        if (sources.isUsers(frames[index].function) &&
            sources.symbolAt(frames[index].function) != "_start") {
            ranges.push_back({frames[index].stackAddress, frames[index - 1].stackAddress});
        }
    }
    return ranges;
}

std::vector<AddressRange> threadLocalsOfUsers(SourceMap& sources) {
    // The loader tells only of the caller's. Each thread has them as far from its descriptor,
    // unless they came by dlopen. Then we look in the wrong place.
    std::vector<std::uintptr_t> shifts{0};
    for (const pid_t thread : otherThreads()) {
        if (const std::uintptr_t descriptor = descriptorOf(thread)) {
            shifts.push_back(descriptor - descriptorOf(gettid()));
        }
    }
    std::vector<AddressRange> ranges;
    auto visit = [&](const dl_phdr_info& file) {
        const auto start = reinterpret_cast<std::uintptr_t>(file.dlpi_tls_data);
        for (const ElfW(Phdr) & segment : std::span(file.dlpi_phdr, file.dlpi_phnum)) {
            if (segment.p_type == PT_TLS && start != 0 && sources.isUsers(file.dlpi_phdr)) {
                for (const std::uintptr_t shift : shifts) {
                    ranges.push_back({start + shift, start + shift + segment.p_memsz});
                }
            }
        }
    };
    dl_iterate_phdr(
        [](dl_phdr_info* file, std::size_t, void* visitor) {
            (*static_cast<decltype(visit)*>(visitor))(*file);
            return 0;
        },
        &visit);
    return ranges;
}

AddressRange stackSince(const CallStack& latest, pid_t thread, SourceMap& sources) {
    const std::vector<Frame>& frames = latest.frames();
    const auto first = std::ranges::find_if(frames, [&](const Frame& frame) {
        return sources.isUsers(frame.function) || sources.isRuntime(frame.function);
    });
    const bool isMain = thread == getpid();
    if (thread == gettid() || first == frames.end() ||
        !(isMain || sources.isUsers(first->function))) {
        return {};
    }
    // The main thread's older frames have seen most objects, and so only its new ones count.
    const std::vector<AddressRange> known = framesOfUsers(latest, sources);
    const std::uintptr_t base =
        isMain && !known.empty() ? known.back().begin : frames.front().stackAddress;
    return {stackPointerOf(thread).value_or(base), base};
}

AddressRange stackWithoutEvents(pid_t thread, const FieldReader& reader, SourceMap& sources) {
    if (thread == getpid()) {  // The kernel has put those bytes above its stack.
        return stackBelow(getauxval(AT_RANDOM), thread, reader);
    }
    // The thread's function and its argument come some 870 bytes further on.
    std::array<const void*, 128> words{};
    const std::uintptr_t descriptor = descriptorOf(thread);
    if (!reader.copy(descriptor, words.data(), sizeof words) ||
        std::ranges::any_of(words, [&](const void* word) { return sources.isRuntime(word); })) {
        return {};
    }
    return stackBelow(descriptor + sizeof words, thread, reader);
}

}  // namespace miniobjc::runtime
