#include "process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <map>
#include <sstream>
#include <thread>
#include <utility>

#include "failure.hpp"
#include "text.hpp"

namespace miniobjc::command {
namespace {

/// The form that exec wants. The pointers are into `words`.
std::vector<char*> nullTerminated(const Words& words) {
    std::vector<char*> pointers;
    for (const std::string& word : words) {
        pointers.push_back(const_cast<char*>(word.c_str()));
    }
    pointers.push_back(nullptr);
    return pointers;
}

Words environmentWith(const Words& changed) {
    Words variables = changed;
    for (char** variable = environ; *variable != nullptr; ++variable) {
        const auto replaces = [&](const std::string& each) {
            return std::string_view(*variable).starts_with(each.substr(0, each.find('=') + 1));
        };
        if (std::none_of(changed.begin(), changed.end(), replaces)) {
            variables.emplace_back(*variable);
        }
    }
    return variables;
}

bool isExecutable(const Path& file) {
    return access(file.c_str(), X_OK) == 0 && is_regular_file(file);
}

/// The signals that would end us, less those that we were started to ignore, as by nohup.
sigset_t endingSignals() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM}) {
        struct sigaction action = {};
        sigaction(number, nullptr, &action);
        if (action.sa_handler != SIG_IGN) {
            sigaddset(&signals, number);
        }
    }
    return signals;
}

/// Those that are still running when this goes are stopped.
struct RunningTools {
    std::map<pid_t, std::size_t> indices;
    int stopSignal = SIGTERM;

    ~RunningTools() {
        for (const auto& [child, index] : indices) {
            kill(child, stopSignal);
            waitpid(child, nullptr, 0);
        }
    }
};

}  // namespace

Path findProgram(const std::string& name) {
    if (name.find('/') != std::string::npos) {
        return isExecutable(name) ? Path(name) : Path();
    }
    const char* searchPath = std::getenv("PATH");
    std::istringstream folders(searchPath != nullptr ? searchPath : "/usr/bin:/bin");
    for (std::string folder; std::getline(folders, folder, ':');) {
        if (const Path file = Path(folder) / name; isExecutable(file)) {
            return absolute(file);
        }
    }
    return {};
}

Path Workspace::temporaryFolder() {
    const char* chosen = std::getenv("TMPDIR");
    return chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
}

Workspace::Workspace(const Path& parent) : heldSignals_(endingSignals()) {
    std::string name = absolute(parent) / ".miniobjc-XXXXXX";
    std::signal(SIGCHLD, SIG_DFL);  // If our parent ignored it, no child could be waited for.
    sigaddset(&heldSignals_, SIGCHLD);
    sigprocmask(SIG_BLOCK, &heldSignals_, &originalMask_);
    if (mkdtemp(name.data()) == nullptr) {
        const int error = errno;
        sigprocmask(SIG_SETMASK, &originalMask_, nullptr);
        fail("cannot write in '{}': {}", parent.string(), std::strerror(error));
    }
    folder_ = name;
}

Workspace::~Workspace() {
    std::error_code ignored;
    remove_all(folder_, ignored);
    sigprocmask(SIG_SETMASK, &originalMask_, nullptr);  // A signal that was held ends us here.
}

pid_t Workspace::start(Child kind, const Words& command, const Path& output,
                       const Words& variables) const {
    const Words environment = environmentWith(variables);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, output.c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (kind == Child::Tool) {
        posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    } else {
        posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
    }
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &originalMask_);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

    pid_t child = 0;
    const int error =
        posix_spawn(&child, command[0].c_str(), &files, &attributes, nullTerminated(command).data(),
                    nullTerminated(environment).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (error != 0) {
        fail("cannot run '{}': {}", command[0], std::strerror(error));
    }
    return child;
}

int Workspace::runProgram(const Words& command, const Path& output, const Words& variables) const {
    const pid_t child = start(Child::Program, command, output, variables);
    int status = 0;
    for (bool wasAsked = false; waitpid(child, &status, WNOHANG) == 0;) {
        const int received = sigwaitinfo(&heldSignals_, nullptr);
        if (received > 0 && received != SIGCHLD) {
            kill(child, std::exchange(wasAsked, true) ? SIGKILL : received);
        }
    }
    // A terminal signals both of us at once, and the program may have ended before we looked.
    for (const timespec now{}; sigtimedwait(&heldSignals_, nullptr, &now) > 0;) {
    }
    return status;
}

std::vector<ToolResult> Workspace::runTools(const std::vector<Words>& commands) const {
    const std::size_t width = std::max(1U, std::thread::hardware_concurrency());
    const auto logOf = [&](std::size_t index) { return folder_ / fmt::format("{}.log", index); };
    std::vector<ToolResult> results(commands.size());
    RunningTools running;
    for (std::size_t next = 0; next < commands.size() || !running.indices.empty();) {
        int status = 0;
        if (next < commands.size() && running.indices.size() < width) {
            const Words variables{"TMPDIR=" + folder_.string()};
            running.indices.emplace(start(Child::Tool, commands[next], logOf(next), variables),
                                    next);
            ++next;
        } else if (const auto ended = running.indices.extract(waitpid(-1, &status, WNOHANG))) {
            const std::size_t index = ended.mapped();
            if (WIFSIGNALED(status)) {
                fail("'{}' was stopped: {}", commands[index][0], strsignal(WTERMSIG(status)));
            }
            results[index] = {WEXITSTATUS(status) == 0, readFile(logOf(index))};
        } else if (const int received = sigwaitinfo(&heldSignals_, nullptr);
                   received > 0 && received != SIGCHLD) {
            running.stopSignal = received;
            raise(received);  // Held again, until the destructor has tidied up.
            fail("interrupted");
        }
    }
    return results;
}

OpenProgram::OpenProgram(const Path& file) : descriptor_(open(file.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0) {
        fail("cannot open '{}': {}", file.string(), std::strerror(errno));
    }
}

OpenProgram::~OpenProgram() {
    close(descriptor_);
}

void OpenProgram::replaceThisProcess(const Words& arguments, const Words& variables) const {
    const Words environment = environmentWith(variables);
    fexecve(descriptor_, nullTerminated(arguments).data(), nullTerminated(environment).data());
    const int error = errno;
    fail("cannot start the program: {}{}", std::strerror(error),
         error == EACCES ? ". Set TMPDIR to a folder from which programs may run" : "");
}

}  // namespace miniobjc::command
