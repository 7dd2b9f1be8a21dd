#include "values/object_table.hpp"

#include "values/held_objects.hpp"

namespace miniobjc::runtime {
namespace {

[[noreturn, gnu::noinline]] void refuseAsMutated() {
    refuse(ErrorKind::Inconsistency,
           "a collection was mutated by the -isEqual: of one of its keys");
}

std::uint32_t hashOfKey(id key) {
    return ObjectTable::spread(sendMessage<NSUInteger>(key, "hash"_sel));
}

NSUInteger enumerateKeys(ObjectTable& table, NSFastEnumerationState* state, id* buffer,
                         NSUInteger room) {
    const NSUInteger filled = fillBatch(state, buffer, room, &table.mutations, [&] {
        const ObjectTable::Entry* entry = table.next(state->state);
        return entry != nullptr ? toId(entry->key) : nil;
    });
    // A loop looks for a change only when it is given an element. If a change has taken away all
    // that were still to come, it is given nil in their place.
    std::size_t ahead = state->state;
    const bool hadMore = std::exchange(state->extra[1], table.next(ahead) != nullptr) != 0;
    return filled == 0 && hadMore && room > 0 ? 1 : filled;
}

void listEntries(id collection, StrongReferences& found) {
    for (std::size_t at = 0; const ObjectTable::Entry* entry = tableOf(collection).next(at);) {
        found.push_back({entry->value ? ".(key)" : ".(member)", toId(entry->key)});
        found.push_back({".(value)", toId(entry->value)});
    }
}

}  // namespace

[[gnu::always_inline]] inline const ObjectTable::Entry* ObjectTable::findEqual(
    id key, std::uint32_t hash) const {
    return locate(hash, [this, key](const Ref<Object>& held) {
        if (toId(held) == key) {
            return true;
        }
        const unsigned long before = mutations;
        const bool isMatch = areEqual(key, toId(Ref(held)));
        if (mutations != before) {
            refuseAsMutated();
        }
        return isMatch;
    });
}

[[gnu::flatten]] const ObjectTable::Entry* ObjectTable::find(id key) const {
    return findEqual(key, hashOfKey(key));
}

[[gnu::flatten]] void ObjectTable::set(Ref<Object> key, Ref<Object> value) {
    const std::uint32_t hash = hashOfKey(toId(key));
    if (const Entry* entry = findEqual(toId(key), hash)) {
        exchangeValue(entry, std::move(value));
    } else {
        add(hash, std::move(key), std::move(value));
    }
}

void ObjectTable::remove(id key) {
    if (const Entry* entry = find(key)) {
        take(entry);
    }
}

void addTablePrimitives(BuiltinClass& cls, std::string_view enumerator) {
    declareHeldObjects(cls.get(), listEntries);
    cls.method("count", [](id self, SEL) { return tableOf(self).size(); })
        .method(enumerator, enumeratorMethod<enumeratorOfTable<&ObjectTable::Entry::key>>)
        .method("countByEnumeratingWithState:objects:count:",
                [](id self, SEL, NSFastEnumerationState* state, id* buffer, NSUInteger room) {
                    return enumerateKeys(tableOf(self), state, buffer, room);
                });
}

}  // namespace miniobjc::runtime
