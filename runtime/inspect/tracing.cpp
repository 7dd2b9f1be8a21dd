// The listener behind the trace points. It works out each event's thread, depth and source line,
// filters it, and hands it to a sink.
#include "inspect/tracing.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <set>
#include <span>
#include <sstream>

#include "core/base/per_thread.hpp"
#include "core/base/system_call.hpp"
#include "core/classes/registry.hpp"
#include "core/classes/selector.hpp"
#include "core/cxx/typed_imp.hpp"
#include "core/messaging/cache.hpp"
#include "inspect/census.hpp"
#include "inspect/event_text.hpp"
#include "inspect/internal_events.hpp"
#include "inspect/open_sends.hpp"
#include "inspect/print_watch.hpp"
#include "inspect/trace_sink.hpp"
#include "modules/libdw.hpp"
#include "modules/thread_files.hpp"
#include "startup.hpp"

namespace miniobjc::runtime {
namespace {

constexpr std::size_t defaultLimit = 200'000;
/// Unless a limit is given. A recursion that is this deep has most likely run away.
constexpr std::size_t defaultDepth = 20'000;

using NameSet = std::set<std::string, std::less<>>;

struct Tracing {
    std::unique_ptr<TraceSink> sink;
    NameSet classes;  // If there are any, only events about these.
    NameSet kinds;
    std::size_t limit = defaultLimit;
    std::size_t deepest = defaultDepth;
    std::size_t written = 0;
    bool isOver = false;       // No more events are wanted.
    bool hasEnded = false;     // Nor anything else.
    pid_t process = getpid();  // A forked child shares the file, and must leave it alone.
    int threads = 0;
    bool watchesExit = false;
    ObjectNames names;
    SourceMap sources;
    InternalEvents internal{sources};
};

Tracing& tracing() {
    static auto& tracing = *new Tracing;
    return tracing;
}

constinit std::atomic<bool> isProgramUnfinished{false};
constinit std::atomic<std::size_t> turns{0};  // Calls of `listening`.
constinit thread_local bool isStartingUp = false;
constinit thread_local bool isThreadUnseen = false;
constinit thread_local bool isListening = false;
constinit thread_local bool isExiting = false;

/// Runs `work` for the process that is traced, one thread at a time.
template <class Work>
void listening(const Work& work) noexcept {
    Tracing& state = tracing();
    if (isListening || state.process != getpid()) {
        return;
    }
    const UnnoticedByCaller unnoticed;
    isListening = true;
    ++turns;
    try {
        const TraceLock lock;
        if (!state.hasEnded) {
            work(state);
        }
    } catch (const std::exception& error) {
        const TraceLock lock;
        state.isOver = state.hasEnded = true;
        logLine("The trace stops here:");
        logLine(error.what());
    }
    isListening = false;
}

struct ThreadState {
    int number = 0;
    UserStack stack;
    std::optional<UserStack> stackAtExit;  // If this is the thread that has called exit.
    OpenSends sends;
    SignalStack signalStack;

    ThreadState() = default;
    ThreadState(const ThreadState&) = delete;
    ~ThreadState() {
        listening([&](Tracing& state) {
            if (!state.isOver) {
                state.sink->noteThreadExit(number);
            }
        });
    }
};

/// As its stack was last seen.
EventContext contextOf(ThreadState& thread, int scopes) {
    Tracing& state = tracing();
    const std::string_view via = state.internal.libraryCallIn(thread.sends, thread.stack.calls);
    const int depth = scopes + thread.sends.count();
    return {.moment = {thread.number, depth, thread.stack, !via.empty(), state.threads == 1},
            .depth = depth,
            .line = thread.stack.line(),
            .via = via};
}

/// Where this thread is now.
EventContext locate(int scopes, bool isNewSend = false) {
    Tracing& state = tracing();
    auto& thread = perThread<ThreadState>();
    thread.number = thread.number != 0 ? thread.number : ++state.threads;
    state.sources.noticeNewImages();
    thread.stack.update(state.sources);
    thread.sends.update(thread.stack.calls, isNewSend);
    return contextOf(thread, scopes);
}

/// A task that has woken the exiting thread still holds what it has captured. Whether it gets to
/// let go must not be left to chance, or a leak would be found only in some runs.
void letTasksEnd() {
    constexpr int mostSilentNaps = 500;
    constexpr std::size_t mostTurns = 1000;
    constexpr int quietLooks = 3;  // A thread that waits for a lock naps, and so looks idle once.
    const UnnoticedByCaller unnoticed;
    const std::size_t lastTurn = turns + mostTurns;
    for (int silent = 0, quiet = 0;
         quiet < quietLooks && silent < mostSilentNaps && turns < lastTurn;) {
        const std::size_t before = turns;
        nap(std::chrono::milliseconds(1));
        const bool isSilent = turns == before;
        silent += isSilent ? 1 : 0;
        quiet = isSilent && std::ranges::none_of(otherThreads(), isRunnable) ? quiet + 1 : 0;
    }
}

/// A task that we wait for may call exit too. Two threads would then share the handlers, and one
/// would end the process in the middle of the trace. Not for ever: a handler may join this thread.
void holdSecondExit() {
    if (!isExiting) {
        std::atexit(holdSecondExit);
        nap(std::chrono::seconds(5));
    }
}

/// The trace ends inside the loader, from where the stack cannot be unwound. The frames that have
/// called exit still own their objects then, so we look at them earlier.
void noteExit() {
    isExiting = true;
    std::atexit(holdSecondExit);
    bool isWhole = false;
    listening([&](Tracing& state) {
        isWhole = !state.isOver;
        if (isWhole) {
            state.sink->noteExit(locate(0));
            perThread<ThreadState>().stackAtExit = perThread<ThreadState>().stack;
        }
    });
    if (isWhole && !otherThreads().empty()) {
        letTasksEnd();
    }
}

/// A handler runs before the loader's only if it is added after the executable has started.
void watchExit(const CallStack& stack) {
    Tracing& state = tracing();
    const std::span outermost(stack.frames().data(),
                              std::min<std::size_t>(stack.frames().size(), 2));
    const auto isOfProgram = [&](const Frame& frame) {
        return state.sources.isUsers(frame.function);
    };
    if (!state.watchesExit && (state.threads > 1 || std::ranges::any_of(outermost, isOfProgram))) {
        state.watchesExit = true;
        std::atexit(noteExit);
    }
}

bool passesFilters(const TraceEvent& event) {
    const Tracing& state = tracing();
    const auto isChosen = [&](Class cls) {
        for (cls = cls != Nil ? cls->data()->nonMetaClass : Nil; cls != Nil;
             cls = cls->superclass) {
            if (state.classes.contains(cls->name())) {
                return true;
            }
        }
        return false;
    };
    return (state.kinds.empty() || state.kinds.contains(kindName(event.kind))) &&
           (state.classes.empty() || isChosen(event.cls) || isChosen(realClass(event.object)));
}

void forgetNames(const TraceEvent& event, ObjectNames& names) {
    if (event.kind == Trace::Freed) {
        names.bury(event.object);
    } else if (event.kind == Trace::VariableFreed) {
        names.forget("box", event.address);
    } else if (event.kind == Trace::PoolPopped) {
        names.forget("pool", event.address);  // Every pool has a new token.
    } else if (event.kind == Trace::ClassDisposed) {
        names.forget(event.cls);
    }
}

std::string_view nameOfCode(const TraceEvent& event) {
    const bool isOfMethod = event.kind == Trace::MethodFound || event.kind == Trace::MethodChanged;
    Method method = isOfMethod ? findOwnMethod(event.cls, event.selector) : nullptr;
    const std::string_view symbol =
        method != nullptr ? tracing().sources.symbolAt(codeOf(method->imp)) : "";
    return symbol.ends_with(']') ? symbol : "";
}

/// Nothing of the user's calls a +load, so its line is the one that defines it.
const SourceLine* lineOf(const TraceEvent& event, const UserStack& stack) {
    Variables* variables =
        event.kind == Trace::Load ? tracing().sources.variablesAt(event.address) : nullptr;
    if (variables == nullptr) {
        return stack.line();
    }
    const auto code = reinterpret_cast<std::uintptr_t>(event.address);
    const std::optional<SourceLine>& line = variables->placeAt(code, code).line;
    return line ? &*line : nullptr;
}

void handle(const TraceEvent& event, int scopes) {
    Tracing& state = tracing();
    const bool isSend = event.kind == Trace::Send;
    EventContext context = locate(scopes, isSend || event.kind == Trace::UsedAfterFree);
    auto& [number, stack, stackAtExit, sends, signalStack] = perThread<ThreadState>();
    watchExit(stack.calls);

    Method found = isSend ? findMethod(event.cls, event.selector) : nullptr;
    const void* method = found != nullptr ? codeOf(found->imp) : nullptr;
    context.isInternal =
        isStartingUp || state.internal.includes(event, sends.innermost(), stack.calls, method,
                                                context.moment.isInLibrary);
    context.code = nameOfCode(event);
    context.line = lineOf(event, stack);
    if (isSend) {
        sends.open({event.selector, method, context.isInternal, {}}, stack.calls);
    }
    if (event.kind == Trace::Allocated || event.kind == Trace::BlockCopied) {
        state.names.forget(event.object);  // Memory of a user's is reused without our knowing.
    }
    if (passesFilters(event)) {
        const bool isTooDeep = static_cast<std::size_t>(context.depth) > state.deepest;
        state.isOver = state.written++ == state.limit || isTooDeep;
        if (state.isOver) {
            stopZombiesForTrace();
            state.sink->cut(state.written - 1, isTooDeep ? state.deepest : 0);
        } else {
            state.sink->write(event, context, state.names);
        }
    }
    forgetNames(event, state.names);
}

/// Of all that a zombie sets off, only its use is part of the story.
void handleZombie(const TraceEvent& event, int scopes) {
    SEL selector = event.kind == Trace::Send            ? event.selector
                   : event.kind == Trace::BlockReleased ? "release"_sel
                                                        : nullptr;
    if (selector != nullptr && selector != "doesNotRecognizeSelector:"_sel &&
        !object_isClass(event.object)) {
        handle({.kind = Trace::UsedAfterFree, .object = event.object, .selector = selector},
               scopes);
    }
}

void listen(const TraceEvent& event, int scopes) noexcept {
    if (isThreadUnseen) {
        return;
    }
    listening([&](Tracing& state) {
        // A start-up that comes late, from dlopen, changes classes that the trace has shown
        // already.
        if (state.isOver || (isStartingUp && state.written == 0)) {
            return;
        }
        const bool isOfZombie = isZombieClass(event.cls) || isZombieClass(realClass(event.object));
        isOfZombie ? handleZombie(event, scopes) : handle(event, scopes);
    });
}

void didPrint() noexcept {
    if (!isListening && tracing().sink->hasNewOutput()) {
        listening([](Tracing& state) {
            if (!state.isOver) {
                state.sink->notePrinting(locate(traceDepth));
            }
        });
    }
}

/// Locking: the caller holds no lock, since an exception sends messages to describe itself.
std::string exceptionInFlight() {
    try {
        if (const std::exception_ptr thrown = std::current_exception()) {
            std::rethrow_exception(thrown);
        }
    } catch (const std::exception& error) {
        return error.what();
    } catch (...) {
        return "a C++ exception that is no std::exception";
    }
    return {};
}

void speakLastWords(FatalSignal signal) noexcept {
    if (isListening && tracing().process == getpid()) {
        tracing().sink->stopAbruptly(signal);
    }
    std::string exception;
    if (signal.number == SIGABRT && !isListening && !runtimeLock.isHeldByThisThread()) {
        isListening = true;  // Those messages are not the program's.
        exception = exceptionInFlight();
        isListening = false;
    }
    listening([&](Tracing& state) {
        state.hasEnded = true;
        state.sink->stop(signal, exception, locate(traceDepth));
    });
}

void endTracing() {
    bool isWhole = false;
    bool isAlone = false;
    listening([&](Tracing& state) {
        state.hasEnded = true;
        isWhole = !state.isOver;
        if (isWhole) {
            ThreadState& thread = perThread<ThreadState>();
            if (thread.stackAtExit) {
                thread.stack = *thread.stackAtExit;
            }
            const EventContext context = thread.stackAtExit ? contextOf(thread, 0) : locate(0);
            isAlone = context.moment.isAlone;
            state.sink->lookLast(context);
        }
    });
    if (isWhole) {
        tracing().sink->end(tracing().names, isAlone, isProgramUnfinished);
    }
}

NameSet listIn(const char* variable) {
    NameSet names;
    const char* value = std::getenv(variable);
    std::istringstream text(value != nullptr ? value : "");
    for (std::string name; std::getline(text >> std::ws, name, ',');) {
        names.insert(name);
    }
    return names;
}

/// Logs what is wrong, if anything.
bool readOptions(Tracing& state) {
    state.classes = listIn("MINIOBJC_TRACE_CLASSES");
    state.kinds = listIn("MINIOBJC_TRACE_KINDS");
    NameSet unknown = state.kinds;
    std::string known;
    for (const std::string& name : kindNames()) {
        unknown.erase(name);
        known += (known.empty() ? "" : ", ") + name;
    }
    if (!unknown.empty()) {
        log("'{}' is not a kind of trace event. Not tracing. The kinds are: {}", *unknown.begin(),
            known);
        return false;
    }
    const char* given = std::getenv("MINIOBJC_TRACE_LIMIT");
    const std::string_view limit = given != nullptr ? given : "";
    const char* last = limit.data() + limit.size();
    const auto [end, error] = std::from_chars(limit.data(), last, state.limit);
    if (!limit.empty() && (error != std::errc() || end != last)) {
        log("MINIOBJC_TRACE_LIMIT is '{}', not a number of events. Not tracing.", limit);
        return false;
    }
    state.deepest = limit.empty() ? defaultDepth : SIZE_MAX;
    return true;
}

void startRecording(const std::string& path) {
    Tracing& state = tracing();
    state.sink = makeRecorder(path, state.internal, state.sources,
                              state.classes.empty() && state.kinds.empty());
    unsetenv("MINIOBJC_TRACE");  // A program that this one starts would overwrite the file.
    if (state.sink == nullptr) {
        return;
    }
    const char* zombies = std::getenv("MINIOBJC_ZOMBIES");
    if (zombies == nullptr || std::string_view(zombies) != "NO") {
        startZombiesForTrace();
    }
    if (lseek(STDOUT_FILENO, 0, SEEK_CUR) >= 0) {
        watchPrinting(didPrint);
    }
    watchFatalSignals(speakLastWords);
    perThread<ThreadState>();  // For its signal stack: a recursion need not have any event.
}

}  // namespace

void startTracing() {
    const char* given = secure_getenv("MINIOBJC_TRACE");  // A setuid program must not obey it.
    const std::string destination = given != nullptr ? given : "";
    if (destination.empty() || !readOptions(tracing())) {
        return;
    }
    if (destination == "stderr") {
        tracing().sink = makePrinter();
    } else {
        startRecording(destination);
    }
    if (tracing().sink != nullptr) {
        if (libdw() == nullptr) {  // Opened now, since events come with locks held.
            log("This trace has no source lines or function names, which need elfutils' libdw: {}",
                dlerror());
        }
        // So that a program's own lines fall between the right events.
        std::setvbuf(stdout, nullptr, _IOLBF, 0);
        std::atexit(endTracing);
        hooks.trace = listen;
        traceClassesInUse();
    }
}

void setStartingUp(bool isStarting) noexcept {
    isStartingUp = isStarting;
}

void setUnseen(bool isUnseen) noexcept {
    isThreadUnseen = isUnseen;
}

void markTraceUnfinished() noexcept {
    isProgramUnfinished = true;
}

}  // namespace miniobjc::runtime
