#include "inspect/memory_watch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/classes/objc_class.hpp"
#include "inspect/stack_roots.hpp"
#include "modules/image.hpp"
#include "modules/thread_files.hpp"

namespace miniobjc::runtime {
namespace {

constexpr std::size_t mostRecent = 6;
constexpr std::size_t mostReached = 24;
constexpr std::size_t effortInTurns = 128;

/// No code of the user's has run since the event before it.
bool isPartOfLookup(Trace kind) noexcept {
    return kind >= Trace::CacheHit && kind <= Trace::CacheFlushed;
}

}  // namespace

void MemoryWatch::noteBirth(const void* address, HeapThing::Kind kind, std::size_t size,
                            std::string name, int thread) {
    noteDeath(address);
    heap_.dead.erase(disguise(address));
    heap_.births[disguise(address)] = ++births_;
    heap_.living.emplace(
        births_, HeapThing{Portrait(std::move(name)), kind, disguise(address), size, thread});
}

void MemoryWatch::noteDeath(const void* address) {
    if (const auto birth = heap_.births.extract(disguise(address))) {
        heap_.dead[disguise(address)] = heap_.living.at(birth.mapped()).portrait.name();
        heap_.living.erase(birth.mapped());
    }
}

void MemoryWatch::apply(const TraceEvent& event, const Moment& moment, ObjectNames& names) {
    HeapThing* thing = heap_.find(reinterpret_cast<std::uintptr_t>(event.object));
    if (thing != nullptr) {
        thing->thread = moment.thread;
        thing->isBuilt = true;
    }
    switch (event.kind) {
        case Trace::Allocated:  // Memory of a user's may be gone without an event.
            noteBirth(
                event.object, HeapThing::Object,
                event.address == nullptr ? event.object->getIsa()->unalignedInstanceSize() : 0,
                names.of(event.object), moment.thread);
            break;
        case Trace::BlockCopied: {
            const auto* const* words = reinterpret_cast<const std::size_t* const*>(event.object);
            noteBirth(event.object, HeapThing::Block, words[3][1], names.of(event.object),
                      moment.thread);  // The size is in its descriptor.
            break;
        }
        case Trace::VariableMoved:
            noteBirth(event.address, HeapThing::Box, event.number, names.of("box", event.address),
                      moment.thread);
            break;
        case Trace::VariableFreed:
            noteDeath(event.address);
            break;
        case Trace::Freed:
            noteDeath(event.object);
            break;
        case Trace::Dealloc:
        case Trace::CxxDestruct:
        case Trace::ClearDeallocating:
            if (thing != nullptr) {  // ARC's ivars turn nil one by one, which is worth seeing.
                const bool isOfArc = event.kind == Trace::CxxDestruct &&
                                     event.cls->data()->cxxType == nullptr &&
                                     !sources_.isRuntime(event.cls);
                thing->isSettled |=
                    event.kind == Trace::Dealloc ? thing->kind == HeapThing::Block : !isOfArc;
            }
            break;
        case Trace::WeakRegistered:
            heap_.weakVariables[disguise(event.address)] = disguise(event.object);
            fields_.weakNames.erase(disguise(event.address));
            break;
        case Trace::WeakUnregistered:  // A store registers the new object before this.
        case Trace::WeakZeroed:
            if (heap_.weakVariables[disguise(event.address)] == disguise(event.object)) {
                heap_.weakVariables.erase(disguise(event.address));
            }
            break;
        case Trace::ClassDisposed:
        case Trace::SuperclassChanged:
            objects_.forgetClasses();
            break;
        default:
            break;
    }
}

FrameWatch& MemoryWatch::framesOf(const Moment& moment, ThingChanges& changes) {
    if (std::exchange(generation_, sources_.generation()) != sources_.generation()) {
        objects_.forgetClasses();
        for (auto& [birth, thing] : heap_.living) {
            thing.variable = {};
        }
        globals_.clear();
        for (Variables* variables : sources_.allVariables()) {
            globals_.insert(globals_.end(), variables->globals().begin(),
                            variables->globals().end());
        }
    }
    const FrameWatch::Tools tools{heap_, fields_, objects_, framesSeen_};
    FrameWatch& frames = threads_.try_emplace(moment.thread, moment.thread, tools).first->second;
    frames.notice(moment.stack, changes);
    return frames;
}

void MemoryWatch::readRoots(const Moment& moment, bool isLast, ThingChanges& changes) {
    fields_.reached.clear();
    if (isLast || globalsPortrait_.isDue(now_)) {
        const std::size_t effortBefore = fields_.effort;
        Fields fields;
        for (const auto& [name, shape, hold, address] : globals_) {
            if (shape->kind != Shape::Opaque && shape->kind != Shape::Character) {  // As keys are.
                fields_.trust({address, address + shape->size});
                fields_.read(*shape, address, name, hold, fields);
            }
        }
        globalsPortrait_.noteEffort(now_, fields_.effort - effortBefore);
        globalsPortrait_.update(std::move(fields), {}, changes);
    }
    threads_.at(moment.thread).read(moment.stack, now_, true, changes);
}

void MemoryWatch::noteWork(id object, const Moment& moment) {
    Work& work = work_[moment.thread];
    work.stack = &moment.stack;
    for (; !work.open.empty() && work.open.back().first >= moment.depth; work.open.pop_back()) {
        if (--work.objects[work.open.back().second] == 0) {
            work.objects.erase(work.open.back().second);
        }
    }
    work.open.emplace_back(moment.depth, disguise(object));
    ++work.objects[disguise(object)];
}

/// A thread that is about to change a collection sends it a message, and waits for us there. So
/// only one that has not been seen to return from such a message can be changing it now.
bool MemoryWatch::isInOtherHands(const HeapThing& thing, int thread) const {
    return std::ranges::any_of(work_, [&](const auto& each) {
        return each.first != thread && each.second.objects.contains(thing.disguised);
    });
}

bool MemoryWatch::read(HeapThing& thing, const Moment& moment, ThingChanges& changes) {
    if (thing.isSettled || !thing.portrait.isDue(now_)) {
        return false;
    }
    using Access = ObjectReader::Access;
    const bool isAtRest = !moment.isInLibrary && thing.thread == moment.thread &&
                          !isInOtherHands(thing, moment.thread);
    const Access access = !isAtRest        ? Access::BytesOnly
                          : moment.isAlone ? Access::All
                                           : Access::Values;
    const std::size_t effortBefore = fields_.effort++;
    Fields fields;
    ThingChange change{};
    if (!objects_.read(thing, access, fields, change)) {
        return false;
    }
    thing.portrait.noteEffort(now_, fields_.effort - effortBefore);
    thing.portrait.update(std::move(fields), std::move(change), changes);
    return true;
}

void MemoryWatch::readSome(const Moment& moment, ThingChanges& changes) {
    std::vector<std::uintptr_t> near(recent_.begin(), recent_.end());
    const std::vector<std::uintptr_t>& reached = fields_.reached;
    near.insert(near.end(),
                reached.end() - std::min<std::ptrdiff_t>(std::ssize(reached), mostReached),
                reached.end());
    std::set<std::size_t> done;  // In order of birth, which is the same on every run.
    for (const std::uintptr_t disguised : near) {
        if (const auto birth = heap_.births.find(disguised); birth != heap_.births.end()) {
            done.insert(birth->second);
        }
    }
    for (const std::size_t birth : done) {
        read(heap_.living.at(birth), moment, changes);
    }
    const std::size_t effortBefore = fields_.effort;
    auto next = heap_.living.lower_bound(nextInTurn_);
    for (std::size_t left = moment.isInLibrary ? 0 : heap_.living.size();
         left > 0 && fields_.effort++ - effortBefore < effortInTurns; --left, ++next) {
        next = next != heap_.living.end() ? next : heap_.living.begin();
        nextInTurn_ = next->first + 1;
        if (!done.contains(next->first)) {
            read(next->second, moment, changes);
        }
    }
}

ThingChanges MemoryWatch::at(const TraceEvent& event, const Moment& moment, ObjectNames& names) {
    ThingChanges changes;
    FrameWatch& frames = framesOf(moment, changes);
    apply(event, moment, names);
    noteWork(event.object, moment);
    if (isPartOfLookup(event.kind)) {
        frames.read(moment.stack, now_, false, changes);
        return changes;
    }
    if (event.kind == Trace::BlockCopied) {
        frames.noteStackBlock(event.address);
    }
    if (event.object != nil && std::ranges::count(recent_, disguise(event.object)) == 0) {
        recent_.push_front(disguise(event.object));
        recent_.resize(std::min(recent_.size(), mostRecent));
    }
    ++now_;
    readRoots(moment, false, changes);
    readSome(moment, changes);
    return changes;
}

ThingChanges MemoryWatch::at(const Moment& moment) {
    ThingChanges changes;
    framesOf(moment, changes);
    ++now_;
    readRoots(moment, false, changes);
    readSome(moment, changes);
    return changes;
}

ThingChanges MemoryWatch::atLast(const Moment& moment) {
    ThingChanges changes;
    framesOf(moment, changes);
    noteWork(nil, moment);
    now_ = SIZE_MAX / 2;
    readRoots(moment, true, changes);
    for (auto& [birth, thing] : heap_.living) {
        thing.thread = moment.thread;
        if (!read(thing, moment, changes)) {
            unread_.push_back(thing.portrait.name());
        }
    }
    return changes;
}

/// Roots come first, so that memory which several holders share is credited to one that lasts.
Words MemoryWatch::findWords() {
    if (heap_.living.empty()) {
        return {};
    }
    std::vector<AddressRange> ofUsers = threadLocalsOfUsers(sources_);
    for (const Image& image : loadedImages()) {
        if (sources_.isUsers(reinterpret_cast<const void*>(image.range.begin))) {
            std::ranges::copy(image.rangesOf(PT_LOAD, PF_W), std::back_inserter(ofUsers));
        }
    }
    // A stale pointer may lead the search to the last object that was read.
    fields_.trust({});
    WordSearch search(heap_, fields_);
    search.search(globalsPortrait_, std::move(ofUsers));
    std::vector<pid_t> withoutEvents = otherThreads();
    for (const auto& [thread, work] : work_) {
        search.searchStack(framesOfUsers(work.stack->calls, sources_),
                           threads_.at(thread).variables());
        search.search(Portrait("stack"), {stackSince(work.stack->calls, work.thread, sources_)});
        std::erase(withoutEvents, work.thread);
    }
    for (const pid_t thread : withoutEvents) {
        search.search(Portrait("stack"), {stackWithoutEvents(thread, fields_, sources_)});
    }
    for (const auto& [birth, thing] : heap_.living) {
        if (!objects_.isValue(thing)) {
            const std::uintptr_t start = thing.address();
            const std::uintptr_t border = start + objects_.librarysShare(thing);
            search.search(thing.portrait, {{border, start + thing.size}}, {{start, border}});
        }
    }
    return std::move(search.found);
}

ThingChanges MemoryWatch::callsAt(const Moment& moment) {
    ThingChanges changes;
    framesOf(moment, changes).read(moment.stack, now_, false, changes);
    return changes;
}

ThingChanges MemoryWatch::atThreadExit(int thread) {
    ThingChanges changes;
    work_.erase(thread);
    if (auto frames = threads_.extract(thread)) {
        frames.mapped().notice({}, changes);
    }
    return changes;
}

std::string MemoryWatch::nameOfVariable(const void* address) const {
    if (const auto weak = fields_.weakNames.find(disguise(address));
        weak != fields_.weakNames.end()) {
        return weak->second;
    }
    const auto global =
        std::ranges::find(globals_, reinterpret_cast<std::uintptr_t>(address), &Global::address);
    return global != globals_.end() ? global->name : "";
}

}  // namespace miniobjc::runtime
