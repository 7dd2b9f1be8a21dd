// The storage of dictionaries and sets: a hash table that keeps its entries in the order in which
// they came, so that a program prints the same thing on every run.
//
// The entries are in a vector, and each bucket is a chain through it, from newer to older. A
// removed entry leaves a gap until the next rebuild. -hash, -isEqual: and -dealloc are a user's
// code and may change the table, so no reference into it is held while they run.
#pragma once

#include <bit>

#include "values/collection.hpp"
#include "values/held_objects.hpp"

namespace miniobjc::runtime {

class ObjectTable {
public:
    struct Entry {
        Ref<Object> key;  // Empty in a gap.
        Ref<Object> value;
        NSUInteger hash;
        std::size_t older;
    };

    std::size_t size() const noexcept { return size_; }
    id newestKey() const noexcept { return entries_.empty() ? nil : toId(entries_.back().key); }

    const Entry* find(id key) const {
        const std::size_t at = locate(key, hashOf(key));
        return at != none ? &entries_[at] : nullptr;
    }

    /// If an equal key is there already, that one stays, and only the value changes.
    void set(Ref<Object> key, Ref<Object> value) {
        const NSUInteger hash = hashOf(toId(key));
        const std::size_t at = locate(toId(key), hash);
        ++mutations_;
        if (at != none) {
            entries_[at].value = std::move(value);
            return;
        }
        if (entries_.size() >= buckets_.size()) {
            rebuild();
        }
        entries_.push_back({std::move(key), std::move(value), hash, none});
        link(entries_.size() - 1);
        ++size_;
    }

    void remove(id key) {
        const std::size_t at = locate(key, hashOf(key));
        if (at == none) {
            return;
        }
        const Entry removed = std::move(entries_[at]);
        --size_;
        ++mutations_;
        while (!entries_.empty() && !entries_.back().key) {
            buckets_[bucketOf(entries_.back().hash)] = entries_.back().older;
            entries_.pop_back();
        }
    }

    void clear() {
        const std::vector<Entry> removed = std::exchange(entries_, {});
        buckets_.clear();
        size_ = 0;
        ++mutations_;
    }

    NSUInteger enumerateKeys(NSFastEnumerationState* state, id* buffer, NSUInteger room) {
        return fillBatch(state, buffer, room, &mutations_, [&] {
            id key = nil;
            while (key == nil && state->state < entries_.size()) {
                key = toId(entries_[state->state++].key);
            }
            return key;
        });
    }

    void listReferences(StrongReferences& found) const {
        for (const Entry& entry : entries_) {
            found.push_back({entry.value ? ".(key)" : ".(member)", toId(entry.key)});
            found.push_back({".(value)", toId(entry.value)});
        }
    }

private:
    static constexpr std::size_t none = SIZE_MAX;

    static NSUInteger hashOf(id key) { return sendMessage<NSUInteger>(key, "hash"_sel); }

    /// Multiplying carries every bit into the top ones; the low bits of an address are all zero.
    std::size_t bucketOf(NSUInteger hash) const noexcept {
        return (hash * 0x9e37'79b9'7f4a'7c15) >> (64 - std::countr_zero(buckets_.size()));
    }

    std::size_t locate(id key, NSUInteger hash) const {
        for (std::size_t at = size_ > 0 ? buckets_[bucketOf(hash)] : none; at != none;) {
            if (entries_[at].hash == hash && entries_[at].key) {
                const Ref<Object> candidate = entries_[at].key;
                const unsigned long before = mutations_;
                const bool isMatch = areEqual(key, toId(candidate));
                if (mutations_ != before) {
                    refuse(ErrorKind::Inconsistency,
                           "a collection was mutated by the -isEqual: of one of its keys");
                }
                if (isMatch) {
                    return at;
                }
            }
            at = entries_[at].older;
        }
        return none;
    }

    void link(std::size_t at) noexcept {
        entries_[at].older = std::exchange(buckets_[bucketOf(entries_[at].hash)], at);
    }

    void rebuild() {
        buckets_ = std::vector<std::size_t>(std::bit_ceil(size_ * 2 + 4), none);
        std::erase_if(entries_, [](const Entry& entry) { return !entry.key; });
        for (std::size_t at = 0; at < entries_.size(); ++at) {
            link(at);
        }
    }

    std::vector<Entry> entries_;
    std::vector<std::size_t> buckets_;  // A power of two of them.
    std::size_t size_ = 0;
    unsigned long mutations_ = 0;
};

/// An instance of one of the private subclasses of NSDictionary and NSSet.
struct TableStorage : Object {
    ObjectTable table;
};

inline ObjectTable& tableOf(id collection) {
    return detail::selfAs<TableStorage>(collection).table;
}

/// The primitives that those classes share. `enumerator` names the one that walks the keys.
inline void addTablePrimitives(BuiltinClass& cls, std::string_view enumerator) {
    declareHeldObjects(
        cls.get(), [](id self, StrongReferences& found) { tableOf(self).listReferences(found); });
    cls.method("count", [](id self, SEL) { return tableOf(self).size(); })
        .method(enumerator,
                [](id self, SEL) { return autoreleased(makeEnumerator(elementsOf(self))); })
        .method("countByEnumeratingWithState:objects:count:",
                [](id self, SEL, NSFastEnumerationState* state, id* buffer, NSUInteger room) {
                    return tableOf(self).enumerateKeys(state, buffer, room);
                });
}

}  // namespace miniobjc::runtime
