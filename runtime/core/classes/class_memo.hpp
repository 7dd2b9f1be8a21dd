// A question about a class often costs several lookups under the runtime's lock, and is then asked
// again and again. So each thread remembers its recent answers, each until its class changes.
#pragma once

#include <array>
#include <atomic>

#include "core/base/per_thread.hpp"
#include "core/classes/registry.hpp"

namespace miniobjc::runtime {

/// Lent to a class until it changes. Then the number goes up, and it waits for another class. It is
/// never freed, so an old stamp can still look at it.
struct Generation {
    std::atomic<std::uint64_t> number = 0;
    Generation* nextSpare = nullptr;
};

/// A class as it was when a question was asked. Take it before asking. It can be checked with no
/// lock, even when the class is gone and another has its address.
class ClassStamp {
public:
    ClassStamp() = default;
    /// Without memory, it holds for no class. Locking: the caller holds Runtime.
    MINIOBJC_EXPORT explicit ClassStamp(Class cls) noexcept;
    /// Locking: takes Runtime.
    static ClassStamp of(Class cls) noexcept {
        const LockedClass locked(cls);
        return ClassStamp(cls);
    }

    Class cls() const noexcept { return cls_; }
    /// `present` is not Nil.
    bool holdsFor(Class present) const noexcept {
        return present == cls_ && generation_->number == number_;
    }

private:
    Class cls_ = Nil;
    const Generation* generation_ = nullptr;
    std::uint64_t number_ = 0;
};

/// Ends the stamps of `cls`, of its metaclass, and of all that inherit from them.
/// Locking: the caller holds Runtime, and makes its change under the same hold.
MINIOBJC_EXPORT void forgetAnswersAbout(Class cls) noexcept;

/// The one of this thread's `Entry`s that belongs to a pair of addresses. Other pairs share it.
/// Null if there is no memory: a lookup must not fail only because it cannot be remembered.
template <class Entry>
Entry* memoFor(const void* first, const void* second = nullptr) noexcept {
    const auto bits = [](const void* address) { return reinterpret_cast<std::uintptr_t>(address); };
    try {
        auto& entries = perThread<std::array<Entry, 64>>();
        return &entries[KeyHash()(bits(first) + bits(second)) % entries.size()];
    } catch (const std::bad_alloc&) {
        return nullptr;
    }
}

/// `Ask(cls, subject)`, or what it said last time. The answer must depend on no class but `cls` and
/// its ancestors. `subject` is a pointer, or else has an `address()`.
template <auto Ask, class Subject>
[[gnu::always_inline]] inline auto remembered(Class cls, const Subject& subject) {
    struct Entry {
        ClassStamp stamp;
        Subject subject = {};
        decltype(Ask(cls, subject)) answer = {};
    };
    const void* address = nullptr;
    if constexpr (std::is_pointer_v<Subject>) {
        address = subject;
    } else {
        address = subject.address();
    }
    Entry* entry = memoFor<Entry>(cls, address);
    if (entry != nullptr && entry->subject == subject && entry->stamp.holdsFor(cls)) [[likely]] {
        return entry->answer;
    }
    return [&]() __attribute__((noinline)) {
        Entry fresh{ClassStamp::of(cls), subject, Ask(cls, subject)};
        if (entry != nullptr) {
            *entry = fresh;
        }
        return fresh.answer;
    }
    ();
}

}  // namespace miniobjc::runtime
