// NSDictionary is written on -count, -objectForKey: and -keyEnumerator, and NSMutableDictionary on
// -setObject:forKey: and -removeObjectForKey:.
#include "startup.hpp"
#include "values/object_table.hpp"
#include "values/string.hpp"

MINIOBJC_BUILTIN_CLASS(NSDictionary);
MINIOBJC_BUILTIN_CLASS(NSMutableDictionary);

namespace miniobjc::runtime {
namespace {

struct Entries {
    Elements keys;
    Elements values;
};

id objectFor(id dictionary, id key) {
    return sendMessage<id>(dictionary, "objectForKey:"_sel, key);
}

Entries entriesOf(id dictionary) {
    Entries entries{elementsOf(dictionary), {}};
    entries.values = valuesOf(dictionary, entries.keys);
    return entries;
}

Entries entriesOf(MethodCall call, id argument) {
    if (argument != nil) {
        call.requireInstance(argument, NSDictionaryClass);
    }
    return entriesOf(argument);
}

Entries entriesOf(MethodCall call, const id* values, const id* keys, NSUInteger count) {
    return {elementsOf(call, keys, count), elementsOf(call, values, count)};
}

/// `read` gives the Entries, and may refuse.
template <class Read>
id initWithEntries(id self, Read read) {
    const Entries entries = orRelease(self, read);
    return sendMessage<id>(self, "initWithObjects:forKeys:count:"_sel, idsOf(entries.values),
                           idsOf(entries.keys), entries.keys.size());
}

id initWithAlternating(MethodCall call, const Elements& list) {
    const auto read = [&] {
        if (list.size() % 2 != 0) {
            call.fail(ErrorKind::InvalidArgument, "second object of each pair must be non-nil");
        }
        Entries entries;
        for (std::size_t index = 0; index < list.size(); ++index) {
            (index % 2 == 0 ? entries.values : entries.keys).push_back(list[index]);
        }
        return entries;
    };
    return reportingErrors([&] { return initWithEntries(call.self, read); });
}

id initWithObjectsAndKeys(id self, SEL cmd, id first, ...) {
    std::va_list rest;
    va_start(rest, first);
    const Elements list = elementsOf(first, rest);
    va_end(rest);
    return initWithAlternating({self, cmd}, list);
}

id dictionaryWithObjectsAndKeys(Class self, SEL /*cmd*/, id first, ...) {
    std::va_list rest;
    va_start(rest, first);
    const Elements list = elementsOf(first, rest);
    va_end(rest);
    return objc_autorelease(
        initWithAlternating({objc_alloc(self), "initWithObjectsAndKeys:"_sel}, list));
}

Entries zipArrays(MethodCall call, id values, id keys) {
    Entries entries{elementsOf(call, keys, NSArrayClass), elementsOf(call, values, NSArrayClass)};
    if (entries.keys.size() != entries.values.size()) {
        call.fail(ErrorKind::InvalidArgument,
                  fmt::format("count of objects ({}) differs from count of keys ({})",
                              entries.values.size(), entries.keys.size()));
    }
    return entries;
}

template <objc_class& Copy>
id copyAs(id self, SEL /*cmd*/, void* /*zone*/) {
    const Entries entries = entriesOf(self);
    return handedOver(makeDictionary(Copy, entries.keys, entries.values));
}

void addCreation(BuiltinClass& dictionary) {
    dictionary.classMethod("dictionary", factory<"init">)
        .classMethod(
            "dictionaryWithObject:forKey:",
            [](Class self, SEL, id value, id key) {
                return autoreleased(makeDictionary(*self, {retained(key)}, {retained(value)}));
            })
        .classMethod("dictionaryWithObjects:forKeys:count:",
                     factory<"initWithObjects:forKeys:count:", const id*, const id*, NSUInteger>)
        .classMethod("dictionaryWithObjects:forKeys:", factory<"initWithObjects:forKeys:", id, id>)
        .classMethod("dictionaryWithDictionary:", factory<"initWithDictionary:", id>)
        .classMethod("dictionaryWithObjectsAndKeys:", dictionaryWithObjectsAndKeys)
        .method("initWithObjectsAndKeys:", initWithObjectsAndKeys)
        .method("initWithObjects:forKeys:count:",
                [](id self, SEL cmd, const id*, const id*, NSUInteger) -> id {
                    const Ref<Object> allocated = detail::adoptId(self);
                    MethodCall{self, cmd}.failAsAbstract();
                })
        .method(
            "initWithObjects:forKeys:",
            [](id self, SEL cmd, id values, id keys) {
                return initWithEntries(self, [&] { return zipArrays({self, cmd}, values, keys); });
            })
        .method("initWithDictionary:",
                [](id self, SEL cmd, id other) {
                    return initWithEntries(self, [&] { return entriesOf({self, cmd}, other); });
                })
        .method("copyWithZone:", copyAs<NSDictionaryClass>)
        .method("mutableCopyWithZone:", copyAs<NSMutableDictionaryClass>);
}

bool isEqualToDictionary(id self, id other) {
    if (!isInstance(other, NSDictionaryClass) || countOf(self) != countOf(other)) {
        return false;
    }
    const Visit visit(self, other);
    return visit.isRepeat() || std::ranges::all_of(elementsOf(self), [&](const Ref<Object>& key) {
               id theirs = objectFor(other, toId(key));
               return theirs != nil && areEqual(objectFor(self, toId(key)), theirs);
           });
}

void addQueries(BuiltinClass& dictionary) {
    const auto isEqual = [](id self, SEL, id other) { return isEqualToDictionary(self, other); };
    dictionary.method("count", abstractMethod<NSUInteger>)
        .method("objectForKey:", abstractMethod<id, id>)
        .method("keyEnumerator", abstractMethod<id>)
        .method("objectForKeyedSubscript:",
                [](id self, SEL, id key) { return objectFor(self, key); })
        .method("allKeys",
                [](id self, SEL) {
                    return autoreleased(makeCollection(NSArrayClass, elementsOf(self)));
                })
        .method("allValues",
                [](id self, SEL) {
                    return autoreleased(makeCollection(NSArrayClass, entriesOf(self).values));
                })
        .method("objectEnumerator",
                [](id self, SEL) { return autoreleased(makeEnumerator(entriesOf(self).values)); })
        .method("countByEnumeratingWithState:objects:count:",
                [](id self, SEL, NSFastEnumerationState* state, id* buffer, NSUInteger room) {
                    return enumerateThrough(self, "keyEnumerator"_sel, state, buffer, room);
                })
        .method("isEqual:", isEqual)
        .method("isEqualToDictionary:", isEqual)
        .method("hash", [](id self, SEL) { return countOf(self); });
}

void setAll(id dictionary, const Entries& entries) {
    for (std::size_t index = 0; index < entries.keys.size(); ++index) {
        sendMessage(dictionary, "setObject:forKey:"_sel, toId(entries.values[index]),
                    toId(entries.keys[index]));
    }
}

void removeAll(id dictionary, const Elements& keys) {
    for (const Ref<Object>& key : keys) {
        sendMessage(dictionary, "removeObjectForKey:"_sel, toId(key));
    }
}

void addMutation(BuiltinClass& dictionary) {
    dictionary.classMethod("dictionaryWithCapacity:", factory<"initWithCapacity:", NSUInteger>)
        .method("initWithCapacity:", initIgnoringCapacity)
        .method("setObject:forKey:", abstractMethod<void, id, id>)
        .method("removeObjectForKey:", abstractMethod<void, id>)
        .method("setObject:forKeyedSubscript:",
                [](id self, SEL cmd, id value, id key) {
                    MethodCall{self, cmd}.requireObject(key, "key");
                    value != nil ? sendMessage(self, "setObject:forKey:"_sel, value, key)
                                 : sendMessage(self, "removeObjectForKey:"_sel, key);
                })
        .method("addEntriesFromDictionary:",
                [](id self, SEL cmd, id other) {
                    setAll(self, entriesOf({self, cmd}, other));
                })
        .method("setDictionary:",
                [](id self, SEL cmd, id other) {
                    const Entries entries = entriesOf({self, cmd}, other);
                    sendMessage(self, "removeAllObjects"_sel);
                    setAll(self, entries);
                })
        .method("removeObjectsForKeys:",
                [](id self, SEL cmd, id keys) {
                    removeAll(self, elementsOf({self, cmd}, keys, NSArrayClass));
                })
        .method("removeAllObjects", [](id self, SEL) { removeAll(self, elementsOf(self)); });
}

// The two private subclasses, which have the storage.

constinit objc_class fixedClass{};
constinit objc_class fixedMetaclass{};
constinit objc_class growingClass{};
constinit objc_class growingMetaclass{};

struct DictionaryStorage : TableStorage {};
struct MutableDictionaryStorage : TableStorage {};

void store(MethodCall call, id value, id key) {
    call.requireObject(key, "key");
    if (value == nil) {
        call.fail(ErrorKind::InvalidArgument,
                  fmt::format("object cannot be nil (key: {})", describeObject(key)));
    }
    if (!sendMessage<BOOL>(key, "respondsToSelector:"_sel, "copyWithZone:"_sel)) {
        call.fail(
            ErrorKind::InvalidArgument,
            fmt::format("a key is copied, and {} has no -copyWithZone:", realClass(key)->name()));
    }
    Ref<Object> copy = copyOf(key);
    call.requireObject(toId(copy), "the copy of a key");
    tableOf(call.self).set(std::move(copy), retained(value));
}

void addReadingPrimitives(BuiltinClass& dictionary) {
    addTablePrimitives(dictionary, "keyEnumerator");
    dictionary
        .method(
            "initWithObjects:forKeys:count:",
            [](id self, SEL cmd, const id* values, const id* keys, NSUInteger count) {
                return orRelease(self, [&] {
                    const Entries entries = entriesOf({self, cmd}, values, keys, count);
                    for (NSUInteger index = 0; index < count; ++index) {
                        store({self, cmd}, toId(entries.values[index]), toId(entries.keys[index]));
                    }
                    return self;
                });
            })
        .method("objectForKey:", [](id self, SEL, id key) {
            const ObjectTable::Entry* entry = tableOf(self).find(key);
            return entry != nullptr ? toId(entry->value) : nil;
        });
}

}  // namespace

void installDictionaries() {
    BuiltinClass dictionary(NSDictionaryClass, NSDictionaryMetaclass, "NSDictionary",
                            &NSObjectClass);
    dictionary.instancesAre(detail::describeClass<foundation::NSDictionary, Object>())
        .classMethod("allocWithZone:", allocateInCluster<NSDictionaryClass, fixedClass>);
    addCreation(dictionary);
    addQueries(dictionary);

    BuiltinClass changing(NSMutableDictionaryClass, NSMutableDictionaryMetaclass,
                          "NSMutableDictionary", &NSDictionaryClass);
    changing.instancesAre(detail::describeClass<foundation::NSMutableDictionary, Object>())
        .classMethod("allocWithZone:", allocateInCluster<NSMutableDictionaryClass, growingClass>);
    addMutation(changing);

    BuiltinClass fixed(fixedClass, fixedMetaclass, "__NSDictionaryI", &NSDictionaryClass);
    fixed.instancesAre(detail::describeClass<DictionaryStorage, Object>())
        .method("copyWithZone:", copyByRetaining);
    addReadingPrimitives(fixed);

    BuiltinClass growing(growingClass, growingMetaclass, "__NSDictionaryM",
                         &NSMutableDictionaryClass);
    growing.instancesAre(detail::describeClass<MutableDictionaryStorage, Object>())
        .method("setObject:forKey:",
                [](id self, SEL cmd, id value, id key) {
                    store({self, cmd}, value, key);
                })
        .method("removeObjectForKey:",
                [](id self, SEL cmd, id key) {
                    MethodCall{self, cmd}.requireObject(key, "key");
                    tableOf(self).remove(key);
                })
        .method("removeAllObjects", [](id self, SEL) { tableOf(self).clear(); });
    addReadingPrimitives(growing);
}

Ref<Object> makeDictionary(objc_class& cls, const Elements& keys, const Elements& values) {
    return detail::adoptId(sendMessage<id>(objc_alloc(&cls), "initWithObjects:forKeys:count:"_sel,
                                           idsOf(values), idsOf(keys), keys.size()));
}

Elements valuesOf(id dictionary, const Elements& keys) {
    Elements values;
    for (const Ref<Object>& key : keys) {
        values.push_back(retained(objectFor(dictionary, toId(key))));
    }
    return values;
}

}  // namespace miniobjc::runtime
