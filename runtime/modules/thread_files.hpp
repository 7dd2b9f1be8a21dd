// What the kernel says about the threads of this process. Only the list of them allocates.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace miniobjc::runtime {

/// Empty if the kernel does not say.
inline std::vector<pid_t> otherThreads() {
    std::vector<pid_t> threads;
    std::error_code withoutProc;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/task", withoutProc)) {
        threads.push_back(std::stoi(entry.path().filename()));
    }
    std::erase(threads, gettid());
    return threads;
}

/// The start of one of the kernel's files about `thread`. Empty if it cannot be read.
inline std::string_view askKernel(pid_t thread, const char* name,
                                  std::array<char, 64>& text) noexcept {
    std::snprintf(text.data(), text.size(), "/proc/self/task/%d/%s", thread, name);
    const int file = open(text.data(), O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return {};
    }
    const ssize_t size = read(file, text.data(), text.size());
    close(file);
    return {text.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

/// It has a processor, or waits only for one. False if the kernel does not say.
inline bool isRunnable(pid_t thread) noexcept {
    std::array<char, 64> text{};
    const std::string_view fields = askKernel(thread, "stat", text);  // "id (name) state ..."
    const std::size_t nameEnd = fields.rfind(')');
    return nameEnd != fields.npos && fields.substr(nameEnd).starts_with(") R");
}

}  // namespace miniobjc::runtime
