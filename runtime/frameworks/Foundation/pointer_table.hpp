// What is inside a hash table, a map table, a cache and a pointer array. Only for files without
// ARC: an `id` here may be an integer, or an object that has died.
#pragma once

#import <Foundation/Foundation.h>

#include <list>
#include <unordered_map>
#include <vector>

#include "values/held_objects.hpp"

namespace miniobjc::frameworks {

/// One pointer, which is held as the options say. It stays where it is, as a weak one must.
class HeldPointer {
public:
    HeldPointer(id pointer, NSPointerFunctionsOptions options);
    HeldPointer(const HeldPointer&) = delete;
    HeldPointer& operator=(const HeldPointer&) = delete;
    ~HeldPointer();

    /// What is held weakly comes back autoreleased.
    id get();
    bool isNull();
    /// Nil unless it is retained.
    id owned() const;
    bool matches(id other);
    /// The two must have the same options.
    void swap(HeldPointer& other);

private:
    id pointer_ = nil;
    NSPointerFunctionsOptions options_;
};

/// Keeps the order of insertion. An entry whose key or value has died is passed over, and is
/// removed when the table has next doubled.
class PointerTable {
public:
    struct Entry {
        Entry(id key, id value, NSUInteger hash, NSPointerFunctionsOptions keyOptions,
              NSPointerFunctionsOptions valueOptions)
            : key(key, keyOptions), value(value, valueOptions), hash(hash) {}

        HeldPointer key;
        HeldPointer value;  // In a hash table, null.
        NSUInteger hash;
    };
    using Part = HeldPointer Entry::*;

    NSUInteger count();
    /// That part of the entry for `key`, or of the first entry. Nil if there is none.
    id find(id key, Part part);
    id oldest(Part part);
    /// The keys and the values.
    std::pair<std::vector<id>, std::vector<id>> contents();

    void set(id key, id value);
    void remove(id key);
    void clear();
    void copyFrom(PointerTable& other);

    NSUInteger enumerateKeys(NSFastEnumerationState* state);
    NSString* describe(id owner);
    void listReferences(runtime::StrongReferences& found) const;

    // To be set while it is empty.
    NSPointerFunctionsOptions keyOptions = 0;
    NSPointerFunctionsOptions valueOptions = 0;
    bool hasValues = true;

private:
    using Entries = std::list<Entry>;

    bool isAlive(Entry& entry) const;
    NSUInteger hashOf(id key) const;
    Entries::iterator locate(id key, NSUInteger hash);
    void moveOut(Entries::iterator entry, Entries& removed);

    Entries entries_;
    std::unordered_multimap<NSUInteger, Entries::iterator> byHash_;
    std::size_t sizeAfterSweep_ = 0;
    unsigned long mutations_ = 0;
};

/// Releases `self` if it refuses them.
[[nodiscard]] bool checkOptionsOfInit(id self, SEL selector, NSPointerFunctionsOptions options);

/// Gives a for-in loop all of `pointers` as one batch.
NSUInteger enumerateAll(NSFastEnumerationState* state, const std::vector<id>& pointers,
                        unsigned long* mutations);

inline NSArray* arrayOf(const std::vector<id>& objects) {
    return [NSArray arrayWithObjects:objects.data() count:objects.size()];
}

inline id asId(const void* pointer) {
    return static_cast<id>(const_cast<void*>(pointer));
}

}  // namespace miniobjc::frameworks
