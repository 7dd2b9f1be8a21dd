// What is alive at the end is explained in turn: by a variable, by Foundation, by a reference that
// nobody released, by a pool, or by a cycle.
#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <unordered_set>

#include "trace/verdict.hpp"

namespace miniobjc::command {
namespace {

using fmt::format;

/// The strong field by which each thing was first reached.
using Ways = std::unordered_map<const Thing*, const Slot*>;
using OwnerChain = std::deque<const Slot*>;

OwnerChain pathTo(const Thing* thing, const Thing* start, const Ways& ways) {
    OwnerChain path;
    do {
        path.push_front(ways.at(thing));
        thing = path.front()->thing;
    } while (thing != start);
    return path;
}

std::string describe(const OwnerChain& path) {
    constexpr std::size_t longest = 8;
    std::string text;
    for (std::size_t index = 0; index < std::min(path.size(), longest); ++index) {
        text += path[index]->name() + " -> ";
    }
    const std::string rest =
        path.size() > longest ? format("({} more) -> ", path.size() - longest) : "";
    return text + rest + path.back()->target->name;
}

std::string others(std::size_t count) {
    return count == 1 ? "1 other object" : format("{} other objects", count);
}

class LeakSearch {
public:
    LeakSearch(const Recording& recording, const Ledger& ledger) : steps_(recording.steps) {
        std::ranges::copy_if(ledger.objects, std::back_inserter(living_),
                             [](const Thing* object) { return !object->isGone; });
        for (const auto& [name, thing] : ledger.things) {
            // What has no class is a variable's frame, or else was never made and never dies: a
            // class, a literal or a tagged pointer, which may have associations.
            const bool isRoot = thing.cls.empty() || thing.cls == "UIApplication";
            if (isRoot && thing.kind != Thing::Pool && !thing.isGone) {
                roots_.push_back(&thing);
            }
        }
        std::ranges::sort(roots_, {},
                          [](const Thing* root) { return std::tie(root->birth, root->name); });
    }

    std::vector<Finding> run() {
        std::vector<Remark> kept;
        std::size_t keptCount = 0;
        for (const Thing* root : roots_) {
            Ways ways;
            for (const Thing* object : explainFrom(*root, ways)) {
                constexpr std::size_t mostListed = 3;
                if (object != root && object->isOwnClass && ++keptCount <= mostListed) {
                    kept.push_back({describe(pathTo(object, root, ways)), {}, true});
                }
            }
        }
        explainEach(&LeakSearch::explainByLibrary);
        explainEach(&LeakSearch::explainByClaim);
        if (const std::size_t pooled = explainByPools(); pooled > 0) {
            keptCount += pooled;
            kept.push_back(
                {format("{} of them would go if an autorelease pool were to end.", pooled)});
        }
        explainEach(&LeakSearch::explainByCycle);
        for (const auto& [likeness, group] : groups_) {
            if (group.second > 1) {
                findings_[group.first].title += format(" ({} more like it)", group.second - 1);
            }
        }
        if (findings_.empty()) {
            findings_.push_back(
                {Finding::Fine,
                 keptCount == 0
                     ? "No leaks: every object that the program made was freed"
                     : format("No leaks: {} still alive, but within reach",
                              keptCount == 1 ? "1 object is" : format("{} objects are", keptCount)),
                 kept});
        }
        return std::move(findings_);
    }

private:
    void explainEach(void (LeakSearch::*explain)(const Thing&)) {
        for (const Thing* object : living_) {
            if (!explained_.contains(object)) {
                (this->*explain)(*object);
            }
        }
    }

    bool isUnexplainedOwner(const Slot* slot) const {
        return slot->owns() && slot->thing->kind != Thing::Pool && !slot->thing->isGone &&
               !explained_.contains(slot->thing);
    }

    /// Only what the pools' end would free, so that no pool hides a cycle. Counts the user's own.
    std::size_t explainByPools() {
        std::size_t count = 0;
        for (std::vector<const Thing*> pending = living_; !pending.empty();) {
            const Thing* object = pending.back();
            pending.pop_back();
            if (std::ranges::none_of(object->pointers,
                                     [&](const Slot* slot) { return isUnexplainedOwner(slot); }) &&
                explained_.insert(object).second) {
                count += object->isOwnClass ? 1 : 0;
                for (const auto& [name, slot] : object->slots) {
                    if (slot.target != nullptr && !slot.target->isGone) {
                        pending.push_back(slot.target);
                    }
                }
            }
        }
        return count;
    }

    /// Breadth first, along strong fields, through what has no explanation yet.
    std::vector<const Thing*> reach(const Thing& start, Ways& ways) const {
        std::vector<const Thing*> found{&start};
        for (std::size_t next = 0; next < found.size(); ++next) {
            for (const auto& [name, slot] : found[next]->slots) {
                const Thing* target = slot.target;
                if (target != nullptr && !target->isGone && slot.owns() &&
                    (target == &start || !explained_.contains(target)) &&
                    ways.emplace(target, &slot).second && target != &start) {
                    found.push_back(target);
                }
            }
        }
        return found;
    }

    std::vector<const Thing*> explainFrom(const Thing& start, Ways& ways) {
        const std::vector<const Thing*> found = reach(start, ways);
        explained_.insert(found.begin(), found.end());
        return found;
    }

    void add(const std::string& likeness, Finding finding) {
        constexpr std::size_t mostFindings = 20;
        const auto group = groups_.find(likeness);
        if (group != groups_.end()) {
            ++group->second.second;
        } else if (findings_.size() < mostFindings) {
            groups_[likeness] = {findings_.size(), 1};
            finding.step = steps_.size() - 1;
            findings_.push_back(std::move(finding));
        }
    }

    std::string likenessOf(const Thing& object, std::size_t step) const {
        return format("{} {}:{}", object.cls, steps_[step].blame.file, steps_[step].blame.number);
    }

    static void mark(const OwnerChain& path, Finding& finding) {
        for (const Slot* slot : path) {
            finding.things.push_back(slot->target->name);
        }
        finding.remarks.push_back({describe(path), {}, true});
    }

    /// The run loop, a queue or the notification centre lives for ever, and so does what it holds.
    void explainByLibrary(const Thing& holder) {
        const auto claim = std::ranges::find_if(holder.loose, [&](const Claim& each) {
            return each.isLibrarys || (!holder.isUsers && each.lastHolder.empty());
        });
        if (claim == holder.loose.end() && (holder.isCounted || holder.kind == Thing::Box)) {
            return;
        }
        Ways ways;
        const std::vector<const Thing*> held = explainFrom(holder, ways);
        auto own = std::ranges::find_if(held, [](const Thing* thing) {
            return thing->isOwnClass && thing->kind == Thing::Object && thing->cls != "block";
        });
        if (own == held.end()) {
            return;
        }
        const Thing& object = **own;
        Finding finding{
            Finding::Warning,
            format("{} is never freed: {}", object.name,
                   holder.isCounted ? "the library still holds it" : "it has owners left"),
            {},
            {holder.name}};
        std::size_t step = claim != holder.loose.end() ? claim->step : holder.birth;
        if (&object != &holder) {
            const OwnerChain path = pathTo(&object, &holder, ways);
            mark(path, finding);
            step = path.back()->since;
            finding.remarks.push_back(
                {format("{} takes hold of it here.", path.back()->name()), step});
            if (path.back()->thing->cls.ends_with("Timer") ||
                path.front()->thing->cls == "NSRunLoop") {
                finding.severity = Finding::Bug;
                finding.title = format("{} is never freed: the run loop holds it", object.name);
                finding.remarks.push_back(
                    {"A timer keeps its target until it is invalidated, so dealloc is too late to "
                     "do that. Invalidate it earlier, or give it a block with a weak reference."});
            }
        } else if (holder.isCounted) {
            finding.remarks.push_back({format("{} retains it here.", steps_[step].via), step});
        } else {
            finding.remarks.push_back({"It is made here.", step});
        }
        add(likenessOf(object, step), std::move(finding));
    }

    void explainByClaim(const Thing& object) {
        if (object.loose.empty()) {
            return;
        }
        Ways ways;
        const std::size_t held = explainFrom(object, ways).size() - 1;
        const Claim& claim = object.loose.back();
        Finding finding{Finding::Bug,
                        format("{} is never freed: a release is missing", object.name),
                        {{claim.step == object.birth
                              ? "It is made here, and that reference is never released."
                              : "It is retained here, and that reference is never released.",
                          claim.step}},
                        {object.name}};
        if (!claim.lastHolder.empty()) {
            finding.remarks.push_back(
                {format("{} had that reference, and has lost it by here.", claim.lastHolder),
                 claim.looseSince});
        }
        if (held > 0) {
            finding.remarks.push_back({format("It keeps {} alive.", others(held))});
        }
        finding.remarks.push_back(
            {"Each alloc, new, copy or retain needs one release or autorelease."});
        add(likenessOf(object, claim.step), std::move(finding));
    }

    /// Every owner of what is left is left too, so going from owner to owner must come round.
    const Thing* cycleAbove(const Thing* object) const {
        for (std::unordered_set<const Thing*> seen; seen.insert(object).second;) {
            const auto owner = std::ranges::find_if(
                object->pointers, [&](const Slot* slot) { return isUnexplainedOwner(slot); });
            object = (*owner)->thing;
        }
        return object;
    }

    void explainByCycle(const Thing& object) {
        const Thing* member = cycleAbove(&object);
        Ways ways;
        const std::size_t held = explainFrom(*member, ways).size();
        OwnerChain cycle = pathTo(member, member, ways);
        const auto rank = [](const Slot* slot) {
            return std::pair(!slot->thing->isOwnClass || slot->thing->kind == Thing::Box,
                             slot->thing->birth);
        };
        std::rotate(cycle.begin(), std::ranges::min_element(cycle, {}, rank), cycle.end());
        const Thing& first = *cycle.front()->thing;
        const Slot* closer = *std::ranges::max_element(cycle, {}, &Slot::since);
        Finding finding{Finding::Bug,
                        format("{} is never freed: it is in a retain cycle", first.name)};
        mark(cycle, finding);
        finding.remarks.push_back(
            {format("The cycle is closed here, by {}.", closer->name()), closer->since});
        if (held > cycle.size()) {
            finding.remarks.push_back({format("It keeps {} alive.", others(held - cycle.size()))});
        }
        const auto capture =
            std::ranges::find(cycle, "block", [](const Slot* slot) { return slot->thing->cls; });
        finding.remarks.push_back(
            {capture != cycle.end()
                 ? format("A block owns what it uses, and this one uses {}. Let it use a __weak "
                          "copy instead.",
                          (*capture)->field.name)
                 : "Each keeps the next alive. Make the reference that points back weak."});
        add(likenessOf(first, closer->since), std::move(finding));
    }

    const std::vector<Step>& steps_;
    std::vector<const Thing*> living_;
    std::vector<const Thing*> roots_;
    std::unordered_set<const Thing*> explained_;
    std::vector<Finding> findings_;
    /// For findings that are alike: the index of the first, and how many there are.
    std::map<std::string, std::pair<std::size_t, std::size_t>> groups_;
};

}  // namespace

std::vector<Finding> findLeaks(const Recording& recording, const Ledger& ledger) {
    return LeakSearch(recording, ledger).run();
}

}  // namespace miniobjc::command
