// NSArray is written on -count and -objectAtIndex:, and NSMutableArray on five primitives more:
// -addObject:, -insertObject:atIndex:, -removeLastObject, -removeObjectAtIndex: and
// -replaceObjectAtIndex:withObject:. A method checks all its arguments before its first change.
#include "startup.hpp"
#include "values/collection.hpp"
#include "values/held_objects.hpp"
#include "values/index_set.hpp"
#include "values/string.hpp"

MINIOBJC_BUILTIN_CLASS(NSArray);
MINIOBJC_BUILTIN_CLASS(NSMutableArray);

namespace miniobjc::runtime {
namespace {

id objectAt(id array, NSUInteger index) {
    return sendMessage<id>(array, "objectAtIndex:"_sel, index);
}

id newArray(const Elements& elements) {
    return autoreleased(makeCollection(NSArrayClass, elements));
}

bool areIdentical(id one, id other) {
    return one == other;
}

NSUInteger indexOf(id array, id wanted, bool (*matches)(id, id), NSUInteger from = 0) {
    for (NSUInteger index = from; index < countOf(array); ++index) {
        if (matches(wanted, toId(retained(objectAt(array, index))))) {
            return index;
        }
    }
    return NSNotFound;
}

/// The members of an index set, all of which must be below `count`.
std::vector<NSUInteger> indexesBelow(MethodCall call, id indexSet, NSUInteger count) {
    call.requireInstance(indexSet, NSIndexSetClass);
    if (countOf(indexSet) > 0) {
        call.requireIndex(sendMessage<NSUInteger>(indexSet, "lastIndex"_sel), count);
    }
    return indexesOf(indexSet);
}

bool isEqualToArray(id self, id other) {
    if (!isInstance(other, NSArrayClass) || countOf(self) != countOf(other)) {
        return false;
    }
    const Visit visit(self, other);
    return visit.isRepeat() ||
           std::ranges::equal(elementsOf(self), elementsOf(other),
                              [](auto& one, auto& two) { return areEqual(toId(one), toId(two)); });
}

void addQueries(BuiltinClass& array) {
    const auto isEqual = [](id self, SEL, id other) { return isEqualToArray(self, other); };
    array.method("objectAtIndex:", abstractMethod<id, NSUInteger>)
        .method("objectAtIndexedSubscript:",
                [](id self, SEL cmd, NSUInteger index) {
                    MethodCall{self, cmd}.requireIndex(index, countOf(self));
                    return objectAt(self, index);
                })
        .method("firstObject",
                [](id self, SEL) { return countOf(self) > 0 ? objectAt(self, 0) : nil; })
        .method("lastObject",
                [](id self, SEL) {
                    const NSUInteger count = countOf(self);
                    return count > 0 ? objectAt(self, count - 1) : nil;
                })
        .method("indexOfObject:",
                [](id self, SEL, id object) { return indexOf(self, object, areEqual); })
        .method("indexOfObjectIdenticalTo:",
                [](id self, SEL, id object) { return indexOf(self, object, areIdentical); })
        .method(
            "containsObject:",
            [](id self, SEL, id object) { return indexOf(self, object, areEqual) != NSNotFound; })
        .method("isEqual:", isEqual)
        .method("isEqualToArray:", isEqual)
        .method("objectEnumerator",
                [](id self, SEL) { return autoreleased(makeEnumerator(elementsOf(self))); })
        .method("reverseObjectEnumerator",
                [](id self, SEL) {
                    const Elements elements = elementsOf(self);
                    return autoreleased(makeEnumerator({elements.rbegin(), elements.rend()}));
                })
        .method("countByEnumeratingWithState:objects:count:",
                [](id self, SEL, NSFastEnumerationState* state, id* buffer, NSUInteger room) {
                    // One at a time: with no count of changes, a batch could go stale unnoticed.
                    return fillBatch(state, buffer, std::min<NSUInteger>(room, 1), nullptr, [&] {
                        return state->state < countOf(self) ? objectAt(self, state->state++) : nil;
                    });
                });
}

id appending(id array, const Elements& added) {
    Elements elements = elementsOf(array);
    elements.insert(elements.end(), added.begin(), added.end());
    return newArray(elements);
}

void addDerivedArrays(BuiltinClass& array) {
    array.method("copyWithZone:", copyElementsAs<NSArrayClass>)
        .method("mutableCopyWithZone:", copyElementsAs<NSMutableArrayClass>)
        .method("arrayByAddingObject:",
                [](id self, SEL cmd, id object) {
                    MethodCall{self, cmd}.requireObject(object);
                    return appending(self, {retained(object)});
                })
        .method("arrayByAddingObjectsFromArray:",
                [](id self, SEL cmd, id other) {
                    return appending(self, elementsOf({self, cmd}, other, NSArrayClass));
                })
        .method("subarrayWithRange:",
                [](id self, SEL cmd, NSRange range) {
                    MethodCall{self, cmd}.requireRange(range, countOf(self));
                    Elements elements;
                    for (NSUInteger index = range.location; index < NSMaxRange(range); ++index) {
                        elements.push_back(retained(objectAt(self, index)));
                    }
                    return newArray(elements);
                })
        .method("objectsAtIndexes:",
                [](id self, SEL cmd, id indexSet) {
                    Elements elements;
                    for (NSUInteger index : indexesBelow({self, cmd}, indexSet, countOf(self))) {
                        elements.push_back(retained(objectAt(self, index)));
                    }
                    return newArray(elements);
                })
        .method("sortedArrayUsingSelector:",
                [](id self, SEL, SEL selector) {
                    return newArray(sortedUsingSelector(elementsOf(self), selector));
                })
        .method("componentsJoinedByString:", [](id self, SEL cmd, id separator) {
            const std::string between = separator != nil ? Text({self, cmd}, separator).str() : "";
            std::string joined;
            std::string_view before;
            for (const Ref<Object>& element : elementsOf(self)) {
                joined.append(std::exchange(before, between)).append(describeObject(toId(element)));
            }
            return autoreleased(makeString(joined));
        });
}

void replaceAt(id array, NSUInteger index, id object) {
    sendMessage(array, "replaceObjectAtIndex:withObject:"_sel, index, object);
}

/// `indexes` ascend, so going backwards leaves each one valid until its turn.
void removeAt(id array, const std::vector<NSUInteger>& indexes) {
    Elements removed;  // Their deallocs wait until the array is as it should be.
    for (auto index = indexes.rbegin(); index != indexes.rend(); ++index) {
        removed.push_back(retained(objectAt(array, *index)));
        sendMessage(array, "removeObjectAtIndex:"_sel, *index);
    }
}

void removeRange(id array, NSRange range) {
    removeAt(array, indexesOf(toId(makeIndexSet(range))));
}

void removeMatches(id array, id unwanted, bool (*matches)(id, id)) {
    std::vector<NSUInteger> indexes;
    for (NSUInteger at = 0; (at = indexOf(array, unwanted, matches, at)) != NSNotFound; ++at) {
        indexes.push_back(at);
    }
    removeAt(array, indexes);
}

/// Calls `step` with each object and its index, which must be below `limit`.
template <class Step>
void forEachPair(MethodCall call, id objects, id indexSet, NSUInteger limit, Step step) {
    const Elements elements = elementsOf(call, objects, NSArrayClass);
    call.requireInstance(indexSet, NSIndexSetClass);
    if (elements.size() != countOf(indexSet)) {
        call.fail(ErrorKind::InvalidArgument,
                  fmt::format("count of array ({}) differs from count of index set ({})",
                              elements.size(), countOf(indexSet)));
    }
    auto element = elements.begin();
    for (const NSUInteger index : indexesBelow(call, indexSet, limit)) {
        step(toId(*element++), index);
    }
}

void addInsertion(BuiltinClass& array) {
    addGrowthMethods(array, "array");
    array.method("insertObject:atIndex:", abstractMethod<void, id, NSUInteger>)
        .method("insertObjects:atIndexes:", [](id self, SEL cmd, id objects, id indexSet) {
            const MethodCall call{self, cmd};
            call.requireInstance(indexSet, NSIndexSetClass);
            forEachPair(call, objects, indexSet, countOf(self) + countOf(indexSet),
                        [&](id object, NSUInteger index) {
                            sendMessage(self, "insertObject:atIndex:"_sel, object, index);
                        });
        });
}

void addRemoval(BuiltinClass& array) {
    array.method("removeLastObject", abstractMethod<void>)
        .method("removeObjectAtIndex:", abstractMethod<void, NSUInteger>)
        .method("removeAllObjects",
                [](id self, SEL) {
                    removeRange(self, {0, countOf(self)});
                })
        .method("removeObject:",
                [](id self, SEL, id object) { removeMatches(self, object, areEqual); })
        .method("removeObjectIdenticalTo:",
                [](id self, SEL, id object) { removeMatches(self, object, areIdentical); })
        .method("removeObjectsInArray:",
                [](id self, SEL cmd, id other) {
                    for (const auto& unwanted : elementsOf({self, cmd}, other, NSArrayClass)) {
                        removeMatches(self, toId(unwanted), areEqual);
                    }
                })
        .method("removeObjectsInRange:",
                [](id self, SEL cmd, NSRange range) {
                    MethodCall{self, cmd}.requireRange(range, countOf(self));
                    removeRange(self, range);
                })
        .method("removeObjectsAtIndexes:", [](id self, SEL cmd, id indexSet) {
            removeAt(self, indexesBelow({self, cmd}, indexSet, countOf(self)));
        });
}

void addReplacement(BuiltinClass& array) {
    array.method("replaceObjectAtIndex:withObject:", abstractMethod<void, NSUInteger, id>)
        .method("setObject:atIndexedSubscript:",
                [](id self, SEL cmd, id object, NSUInteger index) {
                    const MethodCall call{self, cmd};
                    call.requireObject(object);
                    if (index == countOf(self)) {
                        return sendMessage(self, "addObject:"_sel, object);
                    }
                    call.requireIndex(index, countOf(self));
                    replaceAt(self, index, object);
                })
        .method("replaceObjectsAtIndexes:withObjects:",
                [](id self, SEL cmd, id indexSet, id objects) {
                    forEachPair({self, cmd}, objects, indexSet, countOf(self),
                                [&](id object, NSUInteger at) { replaceAt(self, at, object); });
                })
        .method("exchangeObjectAtIndex:withObjectAtIndex:",
                [](id self, SEL cmd, NSUInteger one, NSUInteger other) {
                    MethodCall{self, cmd}.requireIndex(std::max(one, other), countOf(self));
                    const Ref<Object> first = retained(objectAt(self, one));
                    replaceAt(self, one, objectAt(self, other));
                    replaceAt(self, other, toId(first));
                })
        .method("setArray:",
                [](id self, SEL cmd, id other) {
                    const Elements elements = elementsOf({self, cmd}, other, NSArrayClass);
                    sendMessage(self, "removeAllObjects"_sel);
                    addAll(self, elements);
                })
        .method("sortUsingSelector:", [](id self, SEL, SEL selector) {
            NSUInteger index = 0;
            for (const Ref<Object>& element : sortedUsingSelector(elementsOf(self), selector)) {
                replaceAt(self, index++, toId(element));
            }
        });
}

// The two private subclasses, which have the storage.

constinit objc_class fixedClass{};
constinit objc_class fixedMetaclass{};
constinit objc_class growingClass{};
constinit objc_class growingMetaclass{};

struct ArrayStorage : Object {
    Elements elements;
    unsigned long mutations = 0;
};
struct MutableArrayStorage : ArrayStorage {};

ArrayStorage& storageOf(id array) {
    return detail::selfAs<ArrayStorage>(array);
}

Elements& elementsToChange(id array) {
    ++storageOf(array).mutations;
    return storageOf(array).elements;
}

void listElements(id array, StrongReferences& found) {
    std::size_t index = 0;
    for (const Ref<Object>& element : storageOf(array).elements) {
        found.push_back({fmt::format("[{}]", index++), toId(element)});
    }
}

void addReadingPrimitives(BuiltinClass& array) {
    declareHeldObjects(array.get(), listElements);
    array
        .method("initWithObjects:count:",
                [](id self, SEL cmd, const id* objects, NSUInteger count) {
                    const auto read = [&] { return elementsOf({self, cmd}, objects, count); };
                    Elements elements = orRelease(self, read);
                    elementsToChange(self).swap(elements);
                    return self;
                })
        .method("count", [](id self, SEL) { return storageOf(self).elements.size(); })
        .method("objectAtIndex:",
                [](id self, SEL cmd, NSUInteger index) {
                    MethodCall{self, cmd}.requireIndex(index, storageOf(self).elements.size());
                    return toId(storageOf(self).elements[index]);
                })
        .method("countByEnumeratingWithState:objects:count:",
                [](id self, SEL, NSFastEnumerationState* state, id* buffer, NSUInteger room) {
                    ArrayStorage& storage = storageOf(self);
                    return fillBatch(state, buffer, room, &storage.mutations, [&] {
                        return state->state < storage.elements.size()
                                   ? toId(storage.elements[state->state++])
                                   : nil;
                    });
                });
}

void insertElement(MethodCall call, id object, NSUInteger index) {
    call.requireObject(object);
    if (const NSUInteger count = storageOf(call.self).elements.size(); index != count) {
        call.requireIndex(index, count);
    }
    Elements& elements = elementsToChange(call.self);
    elements.insert(elements.begin() + index, retained(object));
}

void removeElement(MethodCall call, NSUInteger index) {
    call.requireIndex(index, storageOf(call.self).elements.size());
    Elements& elements = elementsToChange(call.self);
    const Ref<Object> removed = std::move(elements[index]);  // Its dealloc may use the array.
    elements.erase(elements.begin() + index);
}

void addChangingPrimitives(BuiltinClass& array) {
    array
        .method("addObject:",
                [](id self, SEL cmd, id object) {
                    insertElement({self, cmd}, object, storageOf(self).elements.size());
                })
        .method("insertObject:atIndex:",
                [](id self, SEL cmd, id object, NSUInteger index) {
                    insertElement({self, cmd}, object, index);
                })
        .method("removeLastObject",
                [](id self, SEL cmd) {
                    if (const NSUInteger count = storageOf(self).elements.size()) {
                        removeElement({self, cmd}, count - 1);
                    }
                })
        .method("removeObjectAtIndex:",
                [](id self, SEL cmd, NSUInteger index) {
                    removeElement({self, cmd}, index);
                })
        .method("replaceObjectAtIndex:withObject:",
                [](id self, SEL cmd, NSUInteger index, id object) {
                    const MethodCall call{self, cmd};
                    call.requireObject(object);
                    call.requireIndex(index, storageOf(self).elements.size());
                    elementsToChange(self)[index] = retained(object);
                });
}

}  // namespace

void installArrays() {
    BuiltinClass array(NSArrayClass, NSArrayMetaclass, "NSArray", &NSObjectClass);
    array.instancesAre(detail::describeClass<foundation::NSArray, Object>())
        .classMethod("allocWithZone:", allocateInCluster<NSArrayClass, fixedClass>);
    addElementMethods(array, "array");
    addQueries(array);
    addDerivedArrays(array);

    BuiltinClass changing(NSMutableArrayClass, NSMutableArrayMetaclass, "NSMutableArray",
                          &NSArrayClass);
    changing.instancesAre(detail::describeClass<foundation::NSMutableArray, Object>())
        .classMethod("allocWithZone:", allocateInCluster<NSMutableArrayClass, growingClass>);
    addInsertion(changing);
    addRemoval(changing);
    addReplacement(changing);

    BuiltinClass fixed(fixedClass, fixedMetaclass, "__NSArrayI", &NSArrayClass);
    fixed.instancesAre(detail::describeClass<ArrayStorage, Object>())
        .method("copyWithZone:", copyByRetaining);
    addReadingPrimitives(fixed);

    BuiltinClass growing(growingClass, growingMetaclass, "__NSArrayM", &NSMutableArrayClass);
    growing.instancesAre(detail::describeClass<MutableArrayStorage, Object>());
    addReadingPrimitives(growing);
    addChangingPrimitives(growing);
}

}  // namespace miniobjc::runtime
