// The listener behind the trace points. It works out each event's thread, depth and source line,
// filters it, and hands it to a sink.
#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <set>
#include <sstream>

#include <objc/objc-internal.h>

#include "base/per_thread.hpp"
#include "classes/registry.hpp"
#include "classes/selector.hpp"
#include "classes/typed_imp.hpp"
#include "inspect/event_text.hpp"
#include "inspect/open_sends.hpp"
#include "inspect/trace_sink.hpp"
#include "lifetime/root_class.hpp"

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
};

struct ThreadState {
    int number = 0;
    OpenSends sends;
};

Tracing& tracing() {
    static auto& tracing = *new Tracing;
    return tracing;
}

bool isBuiltin(Class cls) {
    cls = cls->data->nonMetaClass;
    return cls == &NSObjectClass || tracing().sources.isRuntime(cls) ||
           tracing().sources.isRuntime(cls->data->origin);
}

/// A string, an array, KVO's bookkeeping: the runtime's own things, but not a plain NSObject.
bool isLibraryObject(id object) {
    Class cls = realClass(object);
    return cls != Nil && cls->data->nonMetaClass != &NSObjectClass && isBuiltin(cls);
}

/// The messages that a student expects the runtime to send.
bool isPartOfTheStory(SEL selector) {
    static const auto& names = *new Names{"alloc",
                                          "allocWithZone:",
                                          "new",
                                          "init",
                                          "dealloc",
                                          "retain",
                                          "release",
                                          "autorelease",
                                          "resolveInstanceMethod:",
                                          "resolveClassMethod:",
                                          "forwardingTargetForSelector:",
                                          "methodSignatureForSelector:",
                                          "forwardInvocation:",
                                          "doesNotRecognizeSelector:"};
    return names.contains(nameOf(selector));
}

/// Whether the user's last call into the runtime was to a function such as NSLog or observe.
bool isInLibraryFunction(const CallStack& stack) {
    const auto user = std::find_if(stack.begin(), stack.end(), [](const Frame& frame) {
        return !tracing().sources.isRuntime(frame.function);
    });
    Dl_info info{};
    if (user == stack.begin() || dladdr(user[-1].function, &info) == 0 ||
        info.dli_sname == nullptr) {
        return false;
    }
    const std::string_view name = info.dli_sname;
    return name.starts_with("NS") || name.find("observe") != std::string_view::npos ||
           name.find("Observation") != std::string_view::npos ||
           name.find("KeyPath") != std::string_view::npos;
}

bool isInternal(const TraceEvent& event, const OpenSend* within, const CallStack& stack,
                const void* method) {
    SourceMap& sources = tracing().sources;
    const bool isInLibrary = (within != nullptr && sources.isRuntime(within->method) &&
                              (within->isInternal || !isPartOfTheStory(within->selector))) ||
                             isInLibraryFunction(stack);
    const Trace kind = event.kind;
    if (kind == Trace::Send) {
        const Frame* sender = OpenSends::senderIn(stack);
        const bool isUsers = sender != nullptr && !sources.isRuntime(sender->function);
        const bool isQuery = event.selector == "resolveInstanceMethod:"_sel ||
                             event.selector == "resolveClassMethod:"_sel;
        return !isUsers && (isLibraryObject(event.object) ||
                            (sources.isRuntime(method) &&
                             (!isPartOfTheStory(event.selector) ||
                              (isQuery && (within == nullptr || within->method != nullptr)))));
    }
    if (kind == Trace::Initialize) {
        return isBuiltin(event.cls);
    }
    if (kind >= Trace::CacheHit && kind <= Trace::Resolve && kind != Trace::CacheFlushed) {
        // A lookup that no send makes is a question, such as respondsToSelector:.
        return within == nullptr || within->isInternal || !OpenSends::senderIn(stack) ||
               (event.selector != nullptr && event.selector != within->selector);
    }
    const bool isBookkeeping = kind == Trace::Retained || kind == Trace::Released ||
                               kind == Trace::SendToNil ||
                               (kind >= Trace::WeakRegistered && kind <= Trace::TakenBack);
    const bool isSystemAssociation =
        (kind == Trace::AssociationSet || kind == Trace::AssociationRemoved) &&
        (event.number & _OBJC_ASSOCIATION_SYSTEM_OBJECT) != 0;
    return (kind != Trace::Notify && isLibraryObject(event.object)) ||
           (isBookkeeping && isInLibrary) || isSystemAssociation;
}

bool passesFilters(const TraceEvent& event) {
    const Tracing& state = tracing();
    const auto isChosen = [&](Class cls) {
        for (cls = cls != Nil ? cls->data->nonMetaClass : Nil; cls != Nil; cls = cls->superclass) {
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

void listen(const TraceEvent& event, int scopes) noexcept {
    Tracing& state = tracing();
    if (state.process != getpid()) {
        return;
    }
    const int savedError = errno;
    const TraceLock lock;
    if (state.isOver) {
        return;
    }
    auto& thread = perThread<ThreadState>();
    thread.number = thread.number != 0 ? thread.number : ++state.threads;
    const CallStack stack = captureCallStack();
    const bool isSend = event.kind == Trace::Send;
    thread.sends.update(stack, isSend);

    Method found = isSend ? findMethod(event.cls, event.selector) : nullptr;
    const void* method = found != nullptr ? codeOf(found->imp) : nullptr;
    const EventContext context{thread.number, scopes + thread.sends.count(),
                               isInternal(event, thread.sends.innermost(), stack, method),
                               state.sink->wantsLines() ? state.sources.usersLine(stack) : nullptr};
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
    errno = savedError;
}

void endTracing() {
    Tracing& state = tracing();
    const auto stop = [&] {
        const TraceLock lock;
        return !std::exchange(state.isOver, true);
    };
    if (state.process == getpid() && stop()) {
        state.sink->end(state.names);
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
    for (std::size_t kind = 0; kind < traceKindCount; ++kind) {
        const std::string name(kindName(static_cast<Trace>(kind)));
        unknown.erase(name);
        known += (kind == 0 ? "" : ", ") + name;
    }
    if (!unknown.empty()) {
        log("'{}' is not a kind of trace event. Not tracing. The kinds are: {}", *unknown.begin(),
            known);
        return false;
    }
    const char* given = std::getenv("MINIOBJC_TRACE_LIMIT");
    const std::string_view limit = given != nullptr ? given : "";
    if (!limit.empty() &&
        std::from_chars(limit.begin(), limit.end(), state.limit).ptr != limit.end()) {
        log("MINIOBJC_TRACE_LIMIT is '{}', not a number. Not tracing.", limit);
        return false;
    }
    return true;
}

[[gnu::constructor(StartupTracing)]] void startTracing() {
    const char* given = std::getenv("MINIOBJC_TRACE");
    const std::string destination = given != nullptr ? given : "";
    if (destination.empty() || !readOptions(tracing())) {
        return;
    }
    if (destination == "stderr") {
        tracing().sink = makePrinter();
    } else {
        tracing().sink = makeRecorder(destination, isBuiltin);
        unsetenv("MINIOBJC_TRACE");  // A program that this one starts would overwrite the file.
    }
    if (tracing().sink != nullptr) {
        // So that a program's own lines fall between the right events.
        std::setvbuf(stdout, nullptr, _IOLBF, 0);
        std::atexit(endTracing);
        traceListener = listen;
    }
}

}  // namespace
}  // namespace miniobjc::runtime
