// A question about a class often costs several lookups under the runtime's lock, and is then asked
// again and again. So each thread remembers its recent answers, until any class changes.
#pragma once

#include <array>

#include "core/base/per_thread.hpp"
#include "core/classes/objc_class.hpp"

namespace miniobjc::runtime {

/// The one of this thread's `Entry`s that belongs to a pair of addresses. Other pairs share it.
template <class Entry>
Entry& memoFor(const void* first, const void* second = nullptr) {
    auto& entries = perThread<std::array<Entry, 64>>();
    const auto bits = [](const void* address) { return reinterpret_cast<std::uintptr_t>(address); };
    return entries[KeyHash()(bits(first) + bits(second)) % entries.size()];
}

/// `Ask(cls, name)`, or what it said last time.
template <auto Ask>
[[gnu::always_inline]] inline auto remembered(Class cls, SEL name) {
    struct Entry {
        Class cls = nullptr;
        SEL name = nullptr;
        std::uint64_t generation = 0;
        decltype(Ask(cls, name)) answer = {};
    };
    Entry& entry = memoFor<Entry>(cls, name);
    const std::uint64_t generation = classGeneration;
    if (entry.cls != cls || entry.name != name || entry.generation != generation) [[unlikely]] {
        auto answer = Ask(cls, name);  // It may ask questions of its own.
        entry = {cls, name, generation, answer};
    }
    return entry.answer;
}

}  // namespace miniobjc::runtime
