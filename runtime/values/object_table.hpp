// The storage of dictionaries and sets: a hash table that keeps its entries in the order in which
// they came, so that a program prints the same thing on every run.
//
// The entries are in a vector, and each bucket is a chain through it; a small table has no buckets,
// and is searched from end to end. A removed entry leaves a gap until the next rebuild. -hash,
// -isEqual: and -dealloc are a user's code and may change the table, so no reference into it is
// held while they run.
#pragma once

#include "values/collection.hpp"
#include "values/held_objects.hpp"

namespace miniobjc::runtime {

/// All zeros is an empty table.
class ObjectTable {
public:
    struct Entry {
        Ref<Object> key;  // Empty in a gap.
        Ref<Object> value;
        std::uint32_t hash;
        std::uint32_t next;  // In its bucket.
    };

    std::size_t size() const noexcept { return size_; }
    id newestKey() const noexcept { return size_ > 0 ? toId(entries_.end()[-1].key) : nil; }

    const Entry* find(id key) const;
    /// If an equal key is there already, that one stays, and only the value changes.
    void set(Ref<Object> key, Ref<Object> value);
    void remove(id key);
    void clear();
    /// For a table that is still empty.
    void reserve(std::size_t count);

    /// Of the keys or the values, as they are now.
    Ref<Object> enumerator(Ref<Object> Entry::*part) const;
    NSUInteger enumerateKeys(NSFastEnumerationState* state, id* buffer, NSUInteger room);
    void listReferences(StrongReferences& found) const;

private:
    std::size_t bucketOf(std::uint32_t hash) const noexcept;
    bool hasKey(std::size_t at, id key) const;
    std::size_t locate(id key, std::uint32_t hash) const;
    void link(std::size_t at);
    void rebuild(std::size_t room);

    SharedVector<Entry> entries_;
    std::vector<std::uint32_t> buckets_;  // None, or a power of two of them.
    std::size_t size_ = 0;
    std::size_t oldest_ = 0;  // There are only gaps before it.
    unsigned long mutations_ = 0;
};

/// An instance of one of the private subclasses of NSDictionary and NSSet.
struct TableStorage : Object {
    ObjectTable table;
};

inline ObjectTable& tableOf(id collection) {
    return detail::selfAs<TableStorage>(collection).table;
}

template <Ref<Object> ObjectTable::Entry::*Part>
Ref<Object> enumeratorOfTable(id collection) {
    return tableOf(collection).enumerator(Part);
}

/// The primitives that those classes share. `enumerator` names the one that walks the keys.
void addTablePrimitives(BuiltinClass& cls, std::string_view enumerator);

}  // namespace miniobjc::runtime
