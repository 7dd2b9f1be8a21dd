#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <functional>

namespace test {

/// Whether `action` returns true in a child process, rather than hanging or crashing.
inline bool succeedsInChild(const std::function<bool()>& action) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(30);
        _exit(action() ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status == 0;
}

}  // namespace test
