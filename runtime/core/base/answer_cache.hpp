// Recent answers to a question that takes a lock and a search, kept so that they can be read with
// neither. A slot has one answer, and any question that maps to it may take it over.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>

#include "core/base/hash_map.hpp"

namespace miniobjc::runtime {

/// For a question about two addresses, whose answer holds until some `generation` changes.
template <class Answer>
class AnswerCache {
public:
    bool find(const void* first, const void* second, std::uint64_t generation,
              Answer& answer) noexcept {
        const Slot& slot = slotOf(first, second);
        const std::uint64_t version = slot.version;
        answer = slot.answer;
        return slot.first == first && slot.second == second && slot.generation == generation &&
               version % 2 == 0 && slot.version == version;
    }

    /// Locking: the caller holds the lock under which `generation` changes.
    Answer keep(const void* first, const void* second, std::uint64_t generation,
                Answer answer) noexcept {
        constexpr auto inOrder = std::memory_order_release;
        Slot& slot = slotOf(first, second);
        slot.version.store(slot.version + 1, inOrder);
        slot.first.store(first, inOrder);
        slot.second.store(second, inOrder);
        slot.generation.store(generation, inOrder);
        slot.answer.store(answer, inOrder);
        slot.version.store(slot.version + 1, inOrder);
        return answer;
    }

private:
    struct Slot {
        std::atomic<std::uint64_t> version;  // Odd while the rest is being written.
        std::atomic<const void*> first;
        std::atomic<const void*> second;
        std::atomic<std::uint64_t> generation;
        std::atomic<Answer> answer;
    };

    Slot& slotOf(const void* first, const void* second) noexcept {
        return slots_[KeyHash()(disguise(first) + disguise(second)) % slots_.size()];
    }

    std::array<Slot, 256> slots_{};
};

/// For finding something that lasts for ever by its name. Callers mostly pass the same literal
/// again, so the text's address picks the slot, and one comparison stands in for hashing it.
template <class Named, const char* (*NameOf)(Named)>
class NameCache {
public:
    Named find(const char* name) noexcept {
        Named found = slotOf(name);
        return found != nullptr && std::strcmp(NameOf(found), name) == 0 ? found : nullptr;
    }

    Named keep(const char* name, Named named) noexcept {
        slotOf(name).store(named, std::memory_order_release);
        return named;
    }

    void clear() noexcept { std::fill(slots_.begin(), slots_.end(), nullptr); }

private:
    std::atomic<Named>& slotOf(const char* name) noexcept {
        return slots_[KeyHash()(disguise(name)) % slots_.size()];
    }

    std::array<std::atomic<Named>, 256> slots_{};
};

}  // namespace miniobjc::runtime
