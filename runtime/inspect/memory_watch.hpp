// What the program's variables and objects hold. A store is no event, so at each event we read them
// again, and say what has changed.
//
// A small program is read whole each time. In a large one, we read what the thread is working on,
// and the rest in turns.
#pragma once

#include <unistd.h>

#include <deque>

#include "core/base/trace.hpp"
#include "inspect/frame_watch.hpp"
#include "inspect/object_names.hpp"
#include "inspect/word_search.hpp"

namespace miniobjc::runtime {

/// Where a thread is, when something happens to it.
struct Moment {
    int thread;
    int depth;
    const UserStack& stack;
    bool isInLibrary;  // Foundation may be half way through changing one of its objects.
    bool isAlone;      // No other thread has had an event.
};

/// Locking: the caller holds Runtime.
class MemoryWatch {
public:
    explicit MemoryWatch(SourceMap& sources) : sources_(sources) {}

    ThingChanges at(const TraceEvent& event, const Moment& moment, ObjectNames& names);
    ThingChanges at(const Moment& moment);
    /// Everything, since there will be no next time.
    ThingChanges atLast(const Moment& moment);
    /// After `atLast`: what else may own an object.
    Words findWords();
    /// What `atLast` could not read, since another thread may have been changing it.
    const std::vector<std::string>& unread() const noexcept { return unread_; }
    /// The frames alone, for when memory is not to be trusted.
    ThingChanges callsAt(const Moment& moment);
    ThingChanges atThreadExit(int thread);

    /// Of a weak variable or a global; empty if it is neither.
    std::string nameOfVariable(const void* address) const;

private:
    /// What a thread was doing at its latest event.
    struct Work {
        std::vector<std::pair<int, std::uintptr_t>> open;  // Each event's depth and its object,
        std::unordered_map<std::uintptr_t, std::size_t> objects;  // and how often each is there.
        const UserStack* stack = nullptr;  // It lasts until the thread exits.
        pid_t thread = gettid();
    };

    void noteWork(id object, const Moment& moment);
    void noteBirth(const void* address, HeapThing::Kind kind, std::size_t size, std::string name,
                   int thread);
    void noteDeath(const void* address);
    void apply(const TraceEvent& event, const Moment& moment, ObjectNames& names);
    FrameWatch& framesOf(const Moment& moment, ThingChanges& changes);
    void readRoots(const Moment& moment, bool isLast, ThingChanges& changes);
    bool isInOtherHands(const HeapThing& thing, int thread) const;
    bool read(HeapThing& thing, const Moment& moment, ThingChanges& changes);
    void readSome(const Moment& moment, ThingChanges& changes);

    SourceMap& sources_;
    Heap heap_;
    FieldReader fields_{heap_};
    ObjectReader objects_{fields_, sources_};
    std::map<int, FrameWatch> threads_;
    std::map<int, Work> work_;
    std::vector<std::string> unread_;
    Portrait globalsPortrait_{"globals"};
    std::vector<Global> globals_;
    std::deque<std::uintptr_t> recent_;  // What the last few events were about. Disguised.
    unsigned long long generation_ = 0;
    std::size_t now_ = 0;
    std::size_t births_ = 0;
    std::size_t framesSeen_ = 0;
    std::size_t nextInTurn_ = 0;
};

}  // namespace miniobjc::runtime
