// Ways to observe errors, log lines and aborts.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <miniobjc/error.hpp>

namespace test {

using Log = std::vector<std::string>;

bool contains(std::string_view text, std::string_view part);

/// The message of the Error that `action` throws. Fails the test if it throws none of that kind.
std::string errorFrom(miniobjc::ErrorKind kind, const std::function<void()>& action);

/// What `action` writes to stderr.
std::string stderrOf(const std::function<void()>& action);

struct ChildResult {
    int status;  // As waitpid gives it.
    std::string output;
};

/// Runs `action` in a forked child, and collects its stdout and stderr.
ChildResult runInChild(const std::function<void()>& action);

/// Runs `action` in a forked child and returns its stderr. Fails the test unless the child aborts.
std::string fatalErrorFrom(const std::function<void()>& action);

/// Runs a hidden test case, one tagged [.], in a new process with `environment` ("NAME=value")
/// added. Returns its stdout and stderr together, and fails the test unless it passes.
std::string outputOfFreshProcess(const std::string& testName,
                                 const std::vector<std::string>& environment = {});

/// While it lives, errors are collected by a handler in place of being thrown.
class HandledErrors {
public:
    HandledErrors();
    HandledErrors(const HandledErrors&) = delete;
    ~HandledErrors();

    std::vector<miniobjc::Error> errors;

private:
    miniobjc::ErrorHandler former_;
};

}  // namespace test
