// The tracked objects and their strong references form a graph. Each of its strongly connected
// components that has an edge inside it is a group of objects that no release can ever free.
#include <algorithm>
#include <deque>
#include <unordered_map>

#include <objc/objc-internal.h>
#include <miniobjc/ref.hpp>
#include <miniobjc/reports.hpp>

#include "core/base/errors.hpp"
#include "core/classes/objc_class.hpp"
#include "inspect/census.hpp"
#include "inspect/references.hpp"

namespace miniobjc::runtime {
namespace {

constexpr std::size_t none = SIZE_MAX;

struct Edge {
    std::string label;
    std::size_t to;
};
/// The edges out of each citizen, by its index in the census.
using Graph = std::vector<std::vector<Edge>>;

/// The objects that may have references which only getters can show.
std::vector<Ref<Object>> retainOwnersOfGetters() {
    std::vector<Ref<Object>> owners;
    const Census census;
    owners.reserve(census.citizens.size());
    for (const Citizen& citizen : census.citizens) {
        if (hasGettersOfObjects(citizen.object) &&
            !citizen.object->getIsa()->hasAny(ClassFlag::CustomRR) &&
            _objc_rootTryRetain(citizen.object)) {
            owners.push_back(detail::adoptId(citizen.object));
        }
    }
    return owners;
}

using HiddenReferences = std::unordered_map<id, std::vector<HeldReference>>;

/// A target is only looked up, never read, so a stale pointer does no harm.
Graph graphOf(const std::vector<Citizen>& citizens, const HiddenReferences& hidden) {
    std::unordered_map<id, std::size_t> indexes;
    for (const Citizen& citizen : citizens) {
        indexes.emplace(citizen.object, indexes.size());
    }
    Graph graph;
    for (const Citizen& citizen : citizens) {
        std::vector<Edge>& edges = graph.emplace_back();
        std::vector<HeldReference> references = referencesOf(citizen.object);
        if (const auto found = hidden.find(citizen.object); found != hidden.end()) {
            references.insert(references.end(), found->second.begin(), found->second.end());
        }
        for (HeldReference& reference : references) {
            const auto target = indexes.find(reference.target);
            if (reference.hold == Hold::Strong && target != indexes.end()) {
                edges.push_back({std::move(reference.label), target->second});
            }
        }
    }
    return graph;
}

/// Tarjan's algorithm: gives each node the number of its component. It keeps its own stack, since a
/// linked list may be a million objects long.
std::vector<std::size_t> componentsOf(const Graph& graph) {
    struct Progress {
        std::size_t order = none;
        std::size_t lowest = none;  // The earliest open node that it is known to reach.
        std::size_t nextEdge = 0;
    };
    std::vector<Progress> nodes(graph.size());
    std::vector<std::size_t> component(graph.size(), none);
    std::vector<std::size_t> path;
    std::vector<std::size_t> open;  // Visited, but in no component yet.
    std::size_t visits = 0;
    const auto enter = [&](std::size_t node) {
        nodes[node].order = nodes[node].lowest = visits++;
        path.push_back(node);
        open.push_back(node);
    };
    for (std::size_t root = 0; root < graph.size(); ++root) {
        if (nodes[root].order == none) {
            enter(root);
        }
        while (!path.empty()) {
            const std::size_t node = path.back();
            Progress& progress = nodes[node];
            if (progress.nextEdge == graph[node].size()) {
                path.pop_back();
                while (progress.lowest == progress.order && component[node] == none) {
                    component[open.back()] = node;
                    open.pop_back();
                }
            } else if (const std::size_t to = graph[node][progress.nextEdge].to;
                       nodes[to].order == none) {
                enter(to);  // The edge is looked at again on the way back.
            } else {
                if (component[to] == none) {
                    progress.lowest = std::min(progress.lowest, nodes[to].lowest);
                }
                ++progress.nextEdge;
            }
        }
    }
    return component;
}

struct Step {
    std::size_t from;
    const Edge* edge;
};

/// Breadth first, within the component. Empty if there is no way back to `start`.
std::deque<Step> shortestCycle(const Graph& graph, const std::vector<std::size_t>& component,
                               std::size_t start) {
    std::unordered_map<std::size_t, Step> cameBy;
    for (std::deque queue{start}; !queue.empty() && !cameBy.contains(start); queue.pop_front()) {
        for (const Edge& edge : graph[queue.front()]) {
            if (component[edge.to] == component[start] &&
                cameBy.emplace(edge.to, Step{queue.front(), &edge}).second) {
                queue.push_back(edge.to);
            }
        }
    }
    std::deque<Step> steps;
    for (auto step = cameBy.find(start); step != cameBy.end();) {
        steps.push_front(step->second);
        step = step->second.from == start ? cameBy.end() : cameBy.find(step->second.from);
    }
    return steps;
}

std::vector<RetainCycle> findCycles() {
    const std::vector<Ref<Object>> owners = retainOwnersOfGetters();
    HiddenReferences hidden;
    for (const Ref<Object>& owner : owners) {  // A getter is a user's code, so not during a census.
        hidden[toId(owner)] = referencesBehindGetters(toId(owner));
    }
    const Census census;
    const std::vector<Citizen>& citizens = census.citizens;
    const Graph graph = graphOf(citizens, hidden);
    const std::vector<std::size_t> component = componentsOf(graph);
    std::vector<std::size_t> unreported(graph.size());
    for (const std::size_t number : component) {
        ++unreported[number];
    }
    std::vector<RetainCycle> cycles;
    for (std::size_t node = 0; node < graph.size(); ++node) {
        const std::size_t size = std::exchange(unreported[component[node]], 0);
        if (size == 0) {
            continue;
        }
        std::string path;
        for (const Step& step : shortestCycle(graph, component, node)) {
            path += fmt::format("{}{}{}", path.empty() ? "" : " -> ", citizens[step.from].name(),
                                step.edge->label);
        }
        if (!path.empty()) {
            cycles.push_back({std::move(path), size});
        }
    }
    return cycles;
}

}  // namespace
}  // namespace miniobjc::runtime

std::vector<miniobjc::RetainCycle> miniobjc::retainCycles() {
    using namespace runtime;
    return reportingErrors(findCycles);
}
