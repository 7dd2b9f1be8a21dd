#include "support/checks.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <memory>

#include "support/catch.hpp"

namespace test {
namespace {

constexpr unsigned childTimeoutSeconds = 60;

HandledErrors* collector = nullptr;

class TemporaryFile {
public:
    int descriptor() const { return fileno(file_.get()); }

    std::string text() const {
        std::string text(lseek(descriptor(), 0, SEEK_END), '\0');
        REQUIRE(pread(descriptor(), text.data(), text.size(), 0) == std::ssize(text));
        return text;
    }

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{std::tmpfile(), &std::fclose};
};

}  // namespace

ChildResult runInChild(const std::function<void()>& action) {
    const TemporaryFile output;
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child == 0) {
        const rlimit noCoreFile{0, 0};
        setrlimit(RLIMIT_CORE, &noCoreFile);
        std::signal(SIGABRT, SIG_DFL);
        alarm(childTimeoutSeconds);
        dup2(output.descriptor(), STDOUT_FILENO);
        dup2(output.descriptor(), STDERR_FILENO);
        [&]() noexcept { action(); }();
        _exit(0);
    }
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child);
    return {status, output.text()};
}

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

std::string errorFrom(miniobjc::ErrorKind kind, const std::function<void()>& action) {
    try {
        action();
    } catch (const miniobjc::Error& error) {
        INFO(error.what());
        CHECK(error.kind() == kind);
        return error.what();
    }
    FAIL("no miniobjc::Error was thrown");
    return {};
}

std::string stderrOf(const std::function<void()>& action) {
    const TemporaryFile output;
    {
        const auto restore = [](const int* saved) {
            dup2(*saved, STDERR_FILENO);
            close(*saved);
        };
        const int saved = dup(STDERR_FILENO);
        const std::unique_ptr<const int, decltype(restore)> restorer(&saved, restore);
        dup2(output.descriptor(), STDERR_FILENO);
        action();
    }
    return output.text();
}

std::string fatalErrorFrom(const std::function<void()>& action) {
    const ChildResult child = runInChild(action);
    INFO(child.output);
    REQUIRE((WIFSIGNALED(child.status) && WTERMSIG(child.status) == SIGABRT));
    return child.output;
}

std::string outputOfFreshProcess(const std::string& testName,
                                 const std::vector<std::string>& environment) {
    const std::string self = std::filesystem::read_symlink("/proc/self/exe");
    const ChildResult child = runInChild([&] {
        for (const std::string& setting : environment) {
            putenv(strdup(setting.c_str()));
        }
        // A cross-built suite cannot start itself without its emulator.
        if (const char* emulator = std::getenv("MINIOBJC_TEST_EMULATOR")) {
            execlp(emulator, emulator, self.c_str(), testName.c_str(), nullptr);
        } else {
            execl(self.c_str(), self.c_str(), testName.c_str(), nullptr);
        }
        _exit(127);
    });
    INFO(child.output);
    REQUIRE(child.status == 0);
    REQUIRE_FALSE(contains(child.output, "No test cases matched"));
    return child.output;
}

HandledErrors::HandledErrors()
    : former_(miniobjc::setErrorHandler(
          [](const miniobjc::Error& error) { collector->errors.push_back(error); })) {
    collector = this;
}

HandledErrors::~HandledErrors() {
    miniobjc::setErrorHandler(former_);
    collector = nullptr;
}

}  // namespace test
