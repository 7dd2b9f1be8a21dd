// A question about a class often costs several lookups under the runtime's lock, and is then asked
// again and again. So each thread remembers its recent answers, until any class changes.
#pragma once

#include <array>

#include "core/base/per_thread.hpp"
#include "core/classes/objc_class.hpp"

namespace miniobjc::runtime {

/// What an answer about a class rests on. Take it before asking.
struct ClassStamp {
    Class cls = Nil;
    std::uint64_t generation = 0;

    static ClassStamp of(Class cls) noexcept { return {cls, classGeneration}; }
    bool holdsFor(Class present) const noexcept {
        return present == cls && classGeneration == generation;
    }
};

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
        ClassStamp stamp;
        SEL name = nullptr;
        decltype(Ask(cls, name)) answer = {};
    };
    Entry& entry = memoFor<Entry>(cls, name);
    if (entry.name != name || !entry.stamp.holdsFor(cls)) [[unlikely]] {
        const ClassStamp stamp = ClassStamp::of(cls);
        auto answer = Ask(cls, name);  // It may ask questions of its own.
        entry = {stamp, name, answer};
    }
    return entry.answer;
}

}  // namespace miniobjc::runtime
