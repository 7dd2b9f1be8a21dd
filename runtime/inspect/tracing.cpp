// The listener behind the trace points. It works out each event's thread, depth and source line,
// filters it, and hands it to a sink.
#include "inspect/tracing.hpp"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <set>
#include <sstream>

#include "core/base/per_thread.hpp"
#include "core/classes/registry.hpp"
#include "core/cxx/typed_imp.hpp"
#include "inspect/event_text.hpp"
#include "inspect/internal_events.hpp"
#include "inspect/open_sends.hpp"
#include "inspect/trace_sink.hpp"
#include "startup.hpp"

namespace miniobjc::runtime {
namespace {

constexpr std::size_t defaultLimit = 200'000;

using Names = std::set<std::string, std::less<>>;

struct Tracing {
    std::unique_ptr<TraceSink> sink;
    Names classes;  // If there are any, only events about these.
    Names kinds;
    std::size_t limit = defaultLimit;
    std::size_t written = 0;
    bool isOver = false;
    pid_t process = getpid();  // A forked child shares the file, and must leave it alone.
    int threads = 0;
    ObjectNames names;
    SourceMap sources;
    InternalEvents internal{sources};
};

struct ThreadState {
    int number = 0;
    OpenSends sends;
};

Tracing& tracing() {
    static auto& tracing = *new Tracing;
    return tracing;
}

constinit thread_local bool isStartingUp = false;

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
        names.forget(event.object);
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

void handle(const TraceEvent& event, int scopes) {
    Tracing& state = tracing();
    auto& thread = perThread<ThreadState>();
    thread.number = thread.number != 0 ? thread.number : ++state.threads;
    const CallStack stack = captureCallStack();
    const bool isSend = event.kind == Trace::Send;
    thread.sends.update(stack, isSend);
    state.sources.noticeNewImages();

    Method found = isSend ? findMethod(event.cls, event.selector) : nullptr;
    const void* method = found != nullptr ? codeOf(found->imp) : nullptr;
    const EventContext context{
        thread.number, scopes + thread.sends.count(),
        isStartingUp || state.internal.includes(event, thread.sends.innermost(), stack, method),
        state.sink->wantsLines() ? state.sources.usersLine(stack) : nullptr, nameOfCode(event)};
    if (isSend) {
        thread.sends.open({event.selector, method, context.isInternal, {}}, stack);
    }
    if (event.kind == Trace::Allocated) {
        state.names.forget(event.object);  // Memory of a user's is reused without our knowing.
    }
    if (passesFilters(event)) {
        state.isOver = state.written++ == state.limit;
        state.isOver ? state.sink->cut(state.limit)
                     : state.sink->write(event, context, state.names);
    }
    forgetNames(event, state.names);
}

void listen(const TraceEvent& event, int scopes) noexcept {
    Tracing& state = tracing();
    if (state.process != getpid()) {
        return;
    }
    const int savedError = errno;
    const TraceLock lock;
    // A start-up that comes late, from dlopen, changes classes that the trace has shown already.
    if (!state.isOver && !(isStartingUp && state.written == 0)) {
        try {
            handle(event, scopes);
        } catch (const std::exception& error) {
            state.isOver = true;
            logLine("The trace stops here:");
            logLine(error.what());
        }
    }
    errno = savedError;
}

void endTracing() {
    Tracing& state = tracing();
    const auto stop = [&] {
        const TraceLock lock;
        return !std::exchange(state.isOver, true);
    };
    if (state.process == getpid() && stop()) {
        state.sink->end(state.names, state.classes.empty() && state.kinds.empty());
    }
}

Names listIn(const char* variable) {
    Names names;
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
    Names unknown = state.kinds;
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
    const auto [end, error] = std::from_chars(limit.begin(), limit.end(), state.limit);
    if (!limit.empty() && (error != std::errc() || end != limit.end())) {
        log("MINIOBJC_TRACE_LIMIT is '{}', not a number of events. Not tracing.", limit);
        return false;
    }
    return true;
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
        tracing().sink = makeRecorder(destination, tracing().internal);
        unsetenv("MINIOBJC_TRACE");  // A program that this one starts would overwrite the file.
    }
    if (tracing().sink != nullptr) {
        libdw();  // Now, since events come with locks held.
        // So that a program's own lines fall between the right events.
        std::setvbuf(stdout, nullptr, _IOLBF, 0);
        std::atexit(endTracing);
        hooks.trace = listen;
    }
}

void setStartingUp(bool isStarting) noexcept {
    isStartingUp = isStarting;
}

}  // namespace miniobjc::runtime
