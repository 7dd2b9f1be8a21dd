#include "values/object_table.hpp"

#include <bit>
#include <tuple>

namespace miniobjc::runtime {
namespace {

constexpr std::uint32_t noEntry = UINT32_MAX;
constexpr std::size_t mostWithoutBuckets = 8;

[[noreturn, gnu::noinline]] void refuseAsMutated() {
    refuse(ErrorKind::Inconsistency,
           "a collection was mutated by the -isEqual: of one of its keys");
}

/// Multiplying carries every bit into the top ones; the low bits of an address are all zero.
std::uint32_t hashOf(id key) {
    const auto hash = sendMessage<NSUInteger>(key, "hash"_sel);
    return ((hash ^ hash >> 32) * 0x9e37'79b9'7f4a'7c15) >> 32;
}

}  // namespace

inline std::size_t ObjectTable::bucketOf(std::uint32_t hash) const noexcept {
    return (hash * buckets_.size()) >> 32;
}

inline bool ObjectTable::hasKey(std::size_t at, id key) const {
    if (!entries_[at].key || toId(entries_[at].key) == key) {
        return static_cast<bool>(entries_[at].key);
    }
    const unsigned long before = mutations_;
    const bool isMatch = areEqual(key, toId(Ref(entries_[at].key)));
    if (mutations_ != before) {
        refuseAsMutated();
    }
    return isMatch;
}

inline std::size_t ObjectTable::locate(id key, std::uint32_t hash) const {
    const bool isSmall = buckets_.empty();
    for (std::size_t at = isSmall ? oldest_ : buckets_[bucketOf(hash)]; at < entries_.size();
         at = isSmall ? at + 1 : entries_[at].next) {
        if (entries_[at].hash == hash && hasKey(at, key)) {
            return at;
        }
    }
    return noEntry;
}

inline void ObjectTable::link(std::size_t at) {
    if (!buckets_.empty()) {
        Entry& entry = entries_.edit()[at];
        entry.next = std::exchange(buckets_[bucketOf(entry.hash)], static_cast<std::uint32_t>(at));
    }
}

/// Closes the gaps, and makes enough buckets for `room` entries.
[[gnu::noinline]] void ObjectTable::rebuild(std::size_t room) {
    if (room > noEntry / 2) {
        throw std::bad_alloc();  // The entries are numbered in 32 bits.
    }
    Entry* entries = entries_.edit();
    buckets_ =
        std::vector<std::uint32_t>(room > mostWithoutBuckets ? std::bit_ceil(room) : 0, noEntry);
    if (size_ < entries_.size()) {
        std::ignore = std::remove_if(entries, entries + entries_.size(),
                                     [](const Entry& entry) { return !entry.key; });
    }
    entries_.erase(size_, entries_.size() - size_);
    oldest_ = 0;
    for (std::size_t at = 0; at < size_; ++at) {
        link(at);
    }
}

[[gnu::flatten]] const ObjectTable::Entry* ObjectTable::find(id key) const {
    const std::size_t at = locate(key, hashOf(key));
    return at != noEntry ? &entries_[at] : nullptr;
}

[[gnu::flatten]] void ObjectTable::set(Ref<Object> key, Ref<Object> value) {
    const std::uint32_t hash = hashOf(toId(key));
    const std::size_t at = locate(toId(key), hash);
    ++mutations_;
    if (at != noEntry) {
        entries_.edit()[at].value = std::move(value);
        return;
    }
    if (entries_.size() >= std::max(buckets_.size(), mostWithoutBuckets)) {
        rebuild(size_ * 3);
    }
    entries_.append({std::move(key), std::move(value), hash, noEntry});
    link(entries_.size() - 1);
    ++size_;
}

void ObjectTable::remove(id key) {
    const std::uint32_t hash = hashOf(key);
    const std::size_t at = locate(key, hash);
    if (at == noEntry) {
        return;
    }
    Entry* entries = entries_.edit();
    const Entry removed = std::move(entries[at]);
    --size_;
    ++mutations_;
    if (!buckets_.empty()) {
        std::uint32_t* from = &buckets_[bucketOf(hash)];
        while (*from != at) {
            from = &entries[*from].next;
        }
        *from = removed.next;
    }
    if (size_ * 4 <= entries_.size()) {  // So a walk takes time in proportion to the size.
        return rebuild(size_ * 2);
    }
    while (!entries[oldest_].key) {
        ++oldest_;
    }
    while (!entries_.end()[-1].key) {
        entries_.erase(entries_.size() - 1);
    }
}

void ObjectTable::clear() {
    const SharedVector<Entry> removed = std::move(entries_);
    buckets_ = std::vector<std::uint32_t>();
    size_ = oldest_ = 0;
    ++mutations_;
}

void ObjectTable::reserve(std::size_t count) {
    entries_.reserve(count);
    if (count > mostWithoutBuckets) {
        rebuild(count);
    }
}

Ref<Object> ObjectTable::enumerator(Ref<Object> Entry::*part) const {
    return makeEnumerator([entries = entries_, at = oldest_, part]() mutable {
        id found = nil;
        while (found == nil && at < entries.size()) {
            found = toId(entries[at++].*part);
        }
        return found;
    });
}

NSUInteger ObjectTable::enumerateKeys(NSFastEnumerationState* state, id* buffer, NSUInteger room) {
    const NSUInteger filled = fillBatch(state, buffer, room, &mutations_, [&] {
        id key = nil;
        state->state = std::max(state->state, oldest_);
        while (key == nil && state->state < entries_.size()) {
            key = toId(entries_[state->state++].key);
        }
        return key;
    });
    // A loop looks for a change only when it is given an element. If a change has taken away all
    // that were still to come, it is given nil in their place.
    const bool hadMore = std::exchange(state->extra[1], state->state < entries_.size()) != 0;
    return filled == 0 && hadMore && room > 0 ? 1 : filled;
}

void ObjectTable::listReferences(StrongReferences& found) const {
    for (const Entry& entry : entries_) {
        found.push_back({entry.value ? ".(key)" : ".(member)", toId(entry.key)});
        found.push_back({".(value)", toId(entry.value)});
    }
}

void addTablePrimitives(BuiltinClass& cls, std::string_view enumerator) {
    declareHeldObjects(
        cls.get(), [](id self, StrongReferences& found) { tableOf(self).listReferences(found); });
    cls.method("count", [](id self, SEL) { return tableOf(self).size(); })
        .method(enumerator, enumeratorMethod<enumeratorOfTable<&ObjectTable::Entry::key>>)
        .method("countByEnumeratingWithState:objects:count:",
                [](id self, SEL, NSFastEnumerationState* state, id* buffer, NSUInteger room) {
                    return tableOf(self).enumerateKeys(state, buffer, room);
                });
}

}  // namespace miniobjc::runtime
