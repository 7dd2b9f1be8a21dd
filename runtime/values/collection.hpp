// What arrays, dictionaries and sets have in common, and what a category on one of them needs.
//
// A method that runs a user's code for each element works on a retained snapshot, so that code may
// change the collection without harm.
#pragma once

#include <cstdarg>
#include <functional>
#include <span>

#include "core/lifetime/autorelease_pool.hpp"
#include "values/journal.hpp"
#include "values/ordered_table.hpp"
#include "values/value_class.hpp"
#include "values/visit.hpp"

MINIOBJC_DECLARE_BUILTIN_CLASS(NSArray);
MINIOBJC_DECLARE_BUILTIN_CLASS(NSMutableArray);
MINIOBJC_DECLARE_BUILTIN_CLASS(NSDictionary);
MINIOBJC_DECLARE_BUILTIN_CLASS(NSMutableDictionary);
MINIOBJC_DECLARE_BUILTIN_CLASS(NSSet);
MINIOBJC_DECLARE_BUILTIN_CLASS(NSMutableSet);
MINIOBJC_DECLARE_BUILTIN_CLASS(NSIndexSet);
MINIOBJC_DECLARE_BUILTIN_CLASS(NSEnumerator);

namespace miniobjc::runtime {

using Snapshot = SharedVector<Ref<Object>>;
/// Objects that something else keeps alive.
using Ids = std::span<const id>;

/// The state of a for-in loop, which starts zeroed. The loop checks before each element that
/// `*mutationsPtr` is still what it was at first.
struct NSFastEnumerationState {
    unsigned long state;
    id* itemsPtr;
    unsigned long* mutationsPtr;
    unsigned long extra[5];
};

inline NSUInteger countOf(id collection) {
    return sendMessage<NSUInteger>(collection, "count"_sel);
}

inline bool areEqual(id one, id other) {
    return one == other || sendMessage<BOOL>(one, "isEqual:"_sel, other);
}

/// A proxy for a collection will do for one.
bool isOrStandsFor(id object, objc_class& cls);

/// NSOrderedSet is in the frameworks, and marks itself with a method, as Apple's does.
inline bool isOrderedSet(id object) {
    return object != nil && lookUpImpQuietly(realClass(object), "isNSOrderedSet__"_sel) != nullptr;
}

/// By fast enumeration, so of a dictionary, the keys. Of nil, none.
Elements elementsOf(id collection);
/// The same in the form that an array keeps.
Snapshot listOf(id collection);
/// The same for an argument, which must be nil or a `cls`.
Elements elementsOf(MethodCall call, id argument, objc_class& cls);
/// Each takes a proxy too.
void requireNilOrCollection(MethodCall call, id argument, objc_class& cls);
void requireIndexSet(MethodCall call, id argument);
/// Refuses nil among them.
Ids checkedIds(MethodCall call, const id* objects, NSUInteger count);
/// `first` and the arguments after it, up to nil.
Elements elementsOf(id first, std::va_list rest);

/// In constant time, unless `array` is of a user's class.
MINIOBJC_EXPORT Journal<Ref<Object>>::Snapshot snapshotOfArray(Object* array);
/// Of any collection, or nil. While it lasts, a change to an array copies the array.
Snapshot snapshotOf(id collection);

MINIOBJC_EXPORT const OrderedTable<Ref<Object>>* tableOfDictionary(Object* dictionary) noexcept;

/// NSArray's own -indexOfObject:.
NSUInteger indexOfEqualElement(id array, id object, NSUInteger from = 0);

/// Of Elements or a Snapshot.
template <class List>
Ids idsOf(const List& elements) noexcept {
    static_assert(sizeof(Ref<Object>) == sizeof(id));
    return {reinterpret_cast<const id*>(std::to_address(elements.begin())), elements.size()};
}

// What clang makes of @[] and @{}.
MINIOBJC_EXPORT id emptyArray() noexcept;
MINIOBJC_EXPORT id emptyDictionary() noexcept;

/// An immutable one. None of them may be nil.
Ref<Object> makeArray(Snapshot elements);
/// `cls` is an array class or a set class.
Ref<Object> makeCollection(objc_class& cls, const Elements& elements);
Ref<Object> makeCollectionOfIds(objc_class& cls, Ids objects);
id initWithIds(id self, Ids objects);
Ref<Object> makeDictionary(objc_class& cls, const Elements& keys, const Elements& values);
Elements valuesOf(id dictionary, const Elements& keys);
Ref<Object> makeEnumerator(Elements elements);
/// `next()` gives an element, or nil at the end.
Ref<Object> makeEnumerator(std::function<id()> next);

Ref<Object> makeIndexSet(NSRange range);
Ref<Object> makeIndexSet(const std::vector<NSUInteger>& indexes);
/// Ascending. `indexSet` is an NSIndexSet.
std::vector<NSUInteger> indexesOf(id indexSet);

/// A method such as -objectEnumerator. Under ARC its result does not wait in the pool, where its
/// snapshot would make the collection's next change a copy.
template <Ref<Object> (*Make)(id)>
id enumeratorMethod(id self, SEL /*cmd*/) {
    return autoreleaseResult(handedOver(reportingErrors([&] { return Make(self); })),
                             MINIOBJC_CALLER);
}

/// Stable. `compare` gives an NSComparisonResult, and may contradict itself.
using CompareFunction = NSInteger (*)(id one, id other, void* context);
std::vector<id> sortedUsingFunction(Ids objects, CompareFunction compare, void* context);
std::vector<id> sortedUsingSelector(Ids objects, SEL selector);

/// One batch of a fast enumeration. `next()` gives an element, or nil at the end. A collection that
/// does not count its changes has null for `mutations`.
template <class Next>
NSUInteger fillBatch(NSFastEnumerationState* state, id* buffer, NSUInteger room,
                     unsigned long* mutations, Next next) {
    requireNonNull(state, "fast enumeration: the state");
    requireNonNull(buffer, "fast enumeration: the buffer");
    state->itemsPtr = buffer;
    state->mutationsPtr = mutations != nullptr ? mutations : &state->extra[0];
    NSUInteger filled = 0;
    while (filled < room && (buffer[filled] = next()) != nil) {
        ++filled;
    }
    return filled;
}

/// Fast enumeration for a class that has only an NSEnumerator to offer, by the method `source`.
NSUInteger enumerateThrough(id self, SEL source, NSFastEnumerationState* state, id* buffer,
                            NSUInteger room);

// +arrayWithObject: and +arrayWithObjects:, and the same for sets.
id collectionWithObject(Class self, SEL cmd, id object);
id collectionWithObjects(Class self, SEL cmd, id first, ...);

/// The instance methods that arrays and sets share, and those that their mutable forms do.
void addElementMethods(BuiltinClass& cls);
void addGrowthMethods(BuiltinClass& cls);
/// -initWithCapacity: of a mutable class, for a subclass that has only -init, and for one that has
/// its own and sends it to super.
id initWithAnyCapacity(id self, SEL cmd, NSUInteger capacity);
void addAll(id collection, const Elements& elements);

template <objc_class& Copy>
id copyElementsAs(id self, SEL /*cmd*/, void* /*zone*/) {
    return handedOver(makeCollectionOfIds(Copy, idsOf(snapshotOf(self))));
}

}  // namespace miniobjc::runtime
