#include "core/lifetime/nested_teardown.hpp"

#include <new>
#include <utility>
#include <vector>

#include "core/base/cleanup.hpp"

namespace miniobjc::runtime {
namespace {

struct Teardown {
    id object;
    void (*destroy)(id object);
};

constinit thread_local std::size_t depth = 0;
/// It belongs to the deepest teardown, and is null when there is none that deep.
constinit thread_local std::vector<Teardown>* deferred = nullptr;

struct OneLevelDeeper {
    OneLevelDeeper() noexcept { ++depth; }
    OneLevelDeeper(const OneLevelDeeper&) = delete;
    ~OneLevelDeeper() { --depth; }
};

bool tryDefer(Teardown teardown) noexcept {
    try {
        deferred->push_back(teardown);
        return true;
    } catch (const std::bad_alloc&) {
        return false;  // One level more is better than a leak.
    }
}

/// Runs `first`, then all that it has deferred, then all that those have deferred, and so on.
void runDeepest(Teardown first) {
    std::vector<Teardown> later;
    FirstException thrown;
    deferred = &later;
    thrown.during(first.destroy, first.object);
    while (!later.empty()) {
        for (const Teardown next : std::exchange(later, {})) {
            thrown.during(next.destroy, next.object);
        }
    }
    deferred = nullptr;
    thrown.rethrow();
}

[[gnu::noinline]] void tearDownAtLimit(Teardown teardown) {
    if (deferred == nullptr) {
        runDeepest(teardown);
    } else if (!tryDefer(teardown)) {
        teardown.destroy(teardown.object);
    }
}

}  // namespace

void tearDownOrDefer(id object, void (*destroy)(id object)) {
    const OneLevelDeeper level;
    if (depth < maxTeardownDepth) [[likely]] {
        destroy(object);
    } else {
        tearDownAtLimit({object, destroy});
    }
}

}  // namespace miniobjc::runtime
