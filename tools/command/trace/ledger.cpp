#include "trace/ledger.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <functional>
#include <utility>

namespace miniobjc::command {
namespace {

/// The recorder calls so what a block on the stack has captured.
bool isOfStackBlock(const Slot& slot) {
    return slot.field.name.starts_with('^');
}

}  // namespace

std::string Slot::name(std::string_view self) const {
    const std::string& own = field.name;
    switch (thing->kind) {
        case Thing::Frame:
            return isOfStackBlock(*this) ? "the stack block's " + own.substr(own.rfind('^') + 1)
                                         : "local " + own;
        case Thing::Globals:
            return own.starts_with('(') ? "a global" : "global " + own;
        case Thing::Pool:
            return "the pool";
        default:
            return fmt::format("{}{}{}", thing->name == self ? "self" : thing->name,
                               own.starts_with('[') ? "" : ".", own);
    }
}

std::string Stay::name() const {
    return holder->kind == Thing::Globals ? "global " + field : holder->name + '.' + field;
}

Ledger::Ledger(Recording& recording) : recording_(recording) {
    for (; now_ < recording.steps.size(); ++now_) {
        closeScopes();
        noteBirth();
        applyMemory();
        noteContext();
        noteHistory();
        applyEvent();
        settleLoosened();
        if (now().kind) {
            threads[now().thread].scopes.push_back(now_);
        }
        threads[now().thread].latest = now_;
        lastShown_ = now().isInternal ? lastShown_ : now_;
    }
    noteEnd();
}

void Ledger::noteEnd() {
    for (const auto& [holder, names] : recording_.words) {
        for (const std::string& name : names) {
            if (Thing* object = find(name)) {
                object->wordHolders.push_back(&thingNamed(holder));
            }
        }
    }
    for (const std::string& name : recording_.unread) {
        thingNamed(name).isBusy = true;
    }
}

Thing* Ledger::find(const std::string& name) {
    const auto found = things.find(name);
    return found != things.end() ? &found->second : nullptr;
}

Thing& Ledger::thingNamed(const std::string& name) {
    const auto [found, isNew] = things.try_emplace(name);
    Thing& thing = found->second;
    if (isNew) {
        thing.name = name;
        thing.birth = now_;
        thing.kind = name == "globals" ? Thing::Globals : Thing::Object;
        thing.isUsers = thing.kind == Thing::Globals;
    }
    return thing;
}

void Ledger::closeScopes() {
    if (now().type == "cut" || now().type == "exit" || now().type == "truncated") {
        return;
    }
    Thread& thread = threads[now().thread];
    for (; !thread.scopes.empty() && recording_.steps[thread.scopes.back()].depth >= now().depth;
         thread.scopes.pop_back()) {
        const Step& scope = recording_.steps[thread.scopes.back()];
        const Thing* popped = scope.is(Trace::PoolPopped) ? find(scope.pool) : nullptr;
        for (; popped != nullptr && !popped->isGone && !thread.pools.empty();
             thread.pools.pop_back()) {
            remove(*thread.pools.back());
        }
        if (Thing* box = scope.is(Trace::VariableFreed) ? find(scope.object) : nullptr) {
            remove(*box);
        }
    }
}

void Ledger::noteBirth() {
    const Step& step = now();
    if (!step.isBirth()) {
        return;
    }
    const bool isBox = step.is(Trace::VariableMoved);
    Thing& thing = thingNamed(step.object);
    thing.kind = isBox ? Thing::Box : Thing::Object;
    thing.cls = step.is(Trace::Allocated) ? step.cls : isBox ? "__block variable" : "block";
    thing.isCounted = !isBox && !step.hasRawIsa;
    thing.isOwnClass = step.is(Trace::Allocated)
                           ? step.cls == "NSObject" || !recording_.builtinClasses.contains(step.cls)
                           : !step.isInternal;
    thing.isUsers = thing.isOwnClass;
    objects.push_back(&thing);
    now().picture.push_back({.thing = thing.name});
    if (thing.isCounted) {
        retain(thing);
    }
}

void Ledger::draw(Slot& slot, std::size_t step) {
    Field shown = slot.field;
    const bool isSure = shown.hold == Hold::Weak || shown.hold == Hold::Unsafe;
    shown.hold = isSure ? shown.hold : slot.owns() ? Hold::Strong : Hold::Unsafe;
    Change change{.thing = slot.thing->name};
    if (isOfStackBlock(slot) && !slot.owns()) {
        change.unset = {shown.name};
    } else {
        change.set = {shown};
    }
    recording_.steps[step].picture.push_back(std::move(change));
    slot.lastDrawn = step;
}

void Ledger::clear(Slot& slot) {
    loosen(slot);
    if (slot.target != nullptr) {
        if (const std::size_t stay = std::exchange(slot.stay, never); stay != never) {
            slot.target->stays[stay].until = now_;
        }
        std::vector<Slot*>& pointers = std::exchange(slot.target, nullptr)->pointers;
        pointers.erase(std::find(pointers.rbegin(), pointers.rend(), &slot).base() - 1);
    }
    slot.isSpent = false;
}

void Ledger::erase(Thing& thing, const std::string& name) {
    if (const auto slot = thing.slots.find(name); slot != thing.slots.end()) {
        clear(slot->second);
        now().picture.push_back({.thing = thing.name, .unset = {name}});
        thing.slots.erase(slot);
    }
}

void Ledger::remove(Thing& thing) {
    for (auto& [name, slot] : thing.slots) {
        if (slot.claim && thing.kind == Thing::Frame) {
            slot.target->abandonedBy = &thing;
        }
        clear(slot);
    }
    thing.slots.clear();
    thing.isGone = true;
    thing.death = std::min(thing.death, now_);
    now().picture.push_back({.thing = thing.name, .isGone = true});
    if (thing.kind == Thing::Frame) {
        threads[thing.call.thread].frames.erase(thing.call.level);
    }
}

Slot& Ledger::store(Thing& thing, const Field& field) {
    Slot& slot = thing.slots[field.name];
    slot.thing = &thing;
    slot.field = field;
    Thing* target = field.to.empty() ? nullptr : &thingNamed(field.to);
    if (target != slot.target) {
        clear(slot);
    }
    if (target != slot.target) {
        slot.since = now_;
        slot.zeroed = nullptr;
        slot.target = target;
        target->pointers.push_back(&slot);
        target->isUsers |= thing.isUsers;
        beginStay(slot);
    }
    return slot;
}

/// Whoever lets go does so first, so that a reference that has moved finds its claim loose.
void Ledger::applyMemory() {
    const std::vector<Change> changes = std::move(now().memory);
    for (const Change& change : changes) {
        Thing& thing = thingNamed(change.thing);
        if (change.isGone) {
            remove(thing);
        }
        for (const std::string& name : change.unset) {
            erase(thing, name);
        }
        for (const Field& field : change.set) {
            const auto found = thing.slots.find(field.name);
            if (found != thing.slots.end() &&
                (found->second.field.to != field.to || field.hold >= Hold::Weak)) {
                Slot& slot = found->second;
                slot.zeroed = now().is(Trace::WeakZeroed) ? slot.target : nullptr;
                clear(slot);
            }
        }
    }
    std::vector<Slot*> stored;
    for (const Change& change : changes) {
        Thing& thing = thingNamed(change.thing);
        if (change.call) {
            thing.kind = Thing::Frame;
            thing.isUsers = true;
            thing.call = *change.call;
            auto& frames = threads[thing.call.thread].frames;
            const auto own = frames.insert_or_assign(thing.call.level, &thing).first;
            thing.caller = own != frames.begin() ? std::prev(own)->second : nullptr;
            thing.callLine = thing.caller != nullptr ? thing.caller->line : Line();
        }
        thing.line = change.line.number != 0 ? change.line : thing.line;
        thing.counting = change.call ? countingOf(thing) : thing.counting;
        if (change.call || change.line.number != 0 || change.text) {
            now().picture.push_back({thing.name, change.call, change.line, change.text});
        }
        for (const Field& field : change.set) {
            stored.push_back(&store(thing, field));
        }
    }
    // If two want the latest retain, it was for the one that its line names.
    const Line latest = recording_.steps[lastShown_].line;
    std::unordered_map<const Thing*, std::size_t> suitors;
    for (const Slot* slot : stored) {
        ++suitors[slot->target];
    }
    const auto comesFirst = [&](const Slot* slot) {
        const std::string_view name = slot->field.name;
        return slot->target == nullptr || suitors[slot->target] == 1 || isOfStackBlock(*slot) ||
               recording_.mentions(latest, name.substr(0, name.find_first_of(".[")));
    };
    std::vector<Slot*> later;  // Not by stable_partition, which makes clang 19 warn.
    std::ranges::remove_copy_if(stored, std::back_inserter(later), comesFirst);
    std::erase_if(stored, std::not_fn(comesFirst));
    stored.insert(stored.end(), later.begin(), later.end());
    for (Slot* slot : stored) {
        offer(*slot);
    }
}

void Ledger::noteContext() {
    Step& step = now();
    const auto& frames = threads[step.thread].frames;
    frameAt.push_back(frames.empty() ? nullptr : frames.rbegin()->second);
    if (frames.empty()) {
        step.blame = step.line;
        return;
    }
    for (const char* name : {"self", "this"}) {
        const auto& slots = frames.rbegin()->second->slots;
        if (const auto self = slots.find(name); self != slots.end()) {
            step.self = frames.rbegin()->second->self = self->second.field.to;
        }
    }
    for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
        step.blame = frame->second->line;
        if (!isSynthesized(*frame->second)) {
            break;
        }
    }
}

void Ledger::applyAssociation() {
    const Step& step = now();
    Thing& object = thingNamed(step.object);
    const std::string name = fmt::format("({})", step.variable.empty() ? step.key : step.variable);
    erase(object, name);
    if (step.is(Trace::AssociationSet)) {
        const bool isThing = find(step.other) != nullptr;
        const bool wasUsers = std::exchange(object.isUsers, object.isUsers && !step.isInternal);
        offer(store(object,
                    {name, step.text.empty() ? step.other : step.text, isThing ? step.other : "",
                     step.policy == "ASSIGN" ? Hold::Unsafe : Hold::Strong}));
        object.isUsers = wasUsers;
    }
}

void Ledger::applyPools(Thing* object) {
    Step& step = now();
    std::vector<Thing*>& pools = threads[step.thread].pools;
    if (step.is(Trace::PoolPushed) || (step.is(Trace::Autoreleased) && pools.empty())) {
        Thing& pool = thingNamed(
            step.is(Trace::PoolPushed) ? step.pool : fmt::format("pool of thread {}", step.thread));
        pool.kind = Thing::Pool;
        pools.push_back(&pool);
        step.picture.push_back({.thing = pool.name});
    }
    if (object == nullptr || pools.empty()) {
        return;
    }
    Thing& pool = *pools.back();
    if (step.is(Trace::Autoreleased)) {
        const std::optional<Claim> claim = object->isCounted ? surrender(*object) : std::nullopt;
        Slot& slot = store(pool, {std::to_string(++poolEntries_), "", object->name, Hold::Strong});
        slot.claim = claim;
        if (claim && !claim->isNamed && !recording_.steps[claim->step].is(Trace::Allocated)) {
            recording_.steps[claim->step].owner = "the pool";
        }
        step.owner = claim ? claim->lastHolder : "";
        draw(slot, now_);
        return;
    }
    const auto entry = std::find_if(object->pointers.rbegin(), object->pointers.rend(),
                                    [&](const Slot* slot) { return slot->thing == &pool; });
    if (entry != object->pointers.rend()) {  // The caller has taken it back.
        std::optional<Claim> claim = std::exchange((*entry)->claim, std::nullopt);
        erase(pool, std::string((*entry)->field.name));
        if (claim) {
            object->loose.push_back({claim->step, now_, false, claim->isNamed});
        }
    }
}

void Ledger::noteNilMessage() {
    const Step& step = now();
    const auto& frames = threads[step.thread].frames;
    if (step.signal == 0 && !frames.empty() && isSynthesized(*frames.rbegin()->second)) {
        return;  // A `copy` property is being set to nil.
    }
    const std::string_view text = recording_.textOf(step.line);
    NilMessage message{now_, "", nullptr};
    std::size_t earliest = text.npos;
    for (const Thing* thing :
         {frames.empty() ? nullptr : frames.rbegin()->second, find(step.self), find("globals")}) {
        if (thing == nullptr) {
            continue;
        }
        for (const auto& [name, slot] : thing->slots) {
            if ((slot.field.value == "nil" || slot.field.value == "NULL") &&
                recording_.mentions(step.line, name) && text.find(name) < earliest) {
                earliest = text.find(name);
                message = {now_, slot.name(step.self), slot.zeroed};
            }
        }
    }
    nilMessages.push_back(std::move(message));
}

void Ledger::applyEvent() {
    Step& step = now();
    Thing* object = find(step.object);
    const bool isCounted = object != nullptr && object->isCounted;
    if (step.is(Trace::Retained) || step.is(Trace::BlockRetained)) {
        isCounted ? retain(*object) : void();
    } else if (step.is(Trace::Released) || step.is(Trace::BlockReleased) ||
               step.is(Trace::MarkedDeallocating)) {
        isCounted ? release(*object) : void();
    } else if (step.is(Trace::PoolPushed) || step.is(Trace::Autoreleased) ||
               step.is(Trace::TakenBack)) {
        applyPools(object);
    } else if (step.is(Trace::AssociationSet) || step.is(Trace::AssociationRemoved)) {
        applyAssociation();
    } else if ((step.is(Trace::SendToNil) || step.signal == SIGSEGV) && !step.isInternal &&
               step.line.number != 0) {
        noteNilMessage();
    } else if (object != nullptr && (step.is(Trace::Dealloc) || step.is(Trace::VariableFreed))) {
        object->isDying = true;
    } else if (object != nullptr && step.is(Trace::Freed)) {
        step.isInternal &= !object->isUsers;
        remove(*object);
    }
}

}  // namespace miniobjc::command
