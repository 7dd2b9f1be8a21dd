// NSArray is written on -count and -objectAtIndex:, and NSMutableArray on three primitives more:
// -insertObject:atIndex:, -removeObjectAtIndex: and -replaceObjectAtIndex:withObject:. A method
// checks all its arguments before its first change.
#include "startup.hpp"
#include "values/cluster.hpp"
#include "values/collection.hpp"
#include "values/held_objects.hpp"
#include "values/journal.hpp"
#include "values/string.hpp"

MINIOBJC_BUILTIN_CLASS(NSArray);
MINIOBJC_BUILTIN_CLASS(NSMutableArray);

namespace miniobjc::runtime {
namespace {

struct ArrayStorage : Object {
    Snapshot elements;
    Journal<Ref<Object>> journal;
    unsigned long mutations = 0;
};

constexpr ClusterNames arrayNames{"__NSPlaceholderArray", "__NSArray0", "__NSSingleObjectArrayI",
                                  "__NSArrayI", "__NSArrayM"};
using Arrays = Cluster<ArrayStorage, NSArrayClass, NSMutableArrayClass, arrayNames>;

ArrayStorage& storageOf(id array) {
    return detail::selfAs<ArrayStorage>(array);
}

Snapshot& elementsToChange(id array) {
    ++storageOf(array).mutations;
    return storageOf(array).elements;
}

/// For a change of that one element: `edit(elements)`.
template <class Edit>
void changeElement(id array, NSUInteger index, Edit edit) {
    Snapshot& elements = elementsToChange(array);
    storageOf(array).journal.change(elements, index, [&] { edit(elements); });
}

/// Null for a subclass of the user's.
const Snapshot* storedElements(id array) noexcept {
    Class cls = realClass(array);
    return Arrays::isGrowing(cls) || Arrays::isFixed(cls) ? &storageOf(array).elements : nullptr;
}

id objectAt(id array, NSUInteger index) {
    return sendMessage<id>(array, "objectAtIndex:"_sel, index);
}

id newArray(Ids objects) {
    return autoreleased(makeCollectionOfIds(NSArrayClass, objects));
}

/// The first index from `from` on whose element passes `test`, which may change the array.
template <class Test>
[[gnu::flatten]] NSUInteger firstPassing(id array, Test test, NSUInteger from = 0) {
    const Snapshot* stored = storedElements(array);
    for (NSUInteger at = from; at < (stored != nullptr ? stored->size() : countOf(array)); ++at) {
        if (test(toId(stored != nullptr ? Ref((*stored)[at]) : retained(objectAt(array, at))))) {
            return at;
        }
    }
    return NSNotFound;
}

NSUInteger indexOfIdentical(id array, id wanted, NSUInteger from = 0) {
    const Snapshot* stored = storedElements(array);
    if (stored == nullptr) {
        return firstPassing(
            array, [&](id element) { return element == wanted; }, from);
    }
    const Ids elements = idsOf(*stored);
    const auto found =
        std::find(elements.begin() + std::min(from, elements.size()), elements.end(), wanted);
    return found != elements.end() ? found - elements.begin() : NSNotFound;
}

/// NSObject's -isEqual: as it was at start-up, when it only compared addresses.
constinit IMP isEqualByAddress = nullptr;

bool equalsOnlyItself(id object) {
    return object == nil || lookUpImpQuietly(realClass(object), "isEqual:"_sel) == isEqualByAddress;
}

template <bool IsReversed>
Ref<Object> enumeratorOf(id array) {
    auto snapshot = snapshotOfArray(reinterpret_cast<Object*>(array));
    return makeEnumerator([snapshot = std::move(snapshot), done = std::size_t{0}]() mutable {
        const Snapshot& elements = snapshot.contents();
        return done == elements.size() ? nil
               : IsReversed            ? toId(elements[elements.size() - ++done])
                                       : toId(elements[done++]);
    });
}

/// The members of an index set, all of which must be below `count`.
std::vector<NSUInteger> indexesBelow(MethodCall call, id indexSet, NSUInteger count) {
    requireIndexSet(call, indexSet);
    if (countOf(indexSet) > 0) {
        call.requireIndex(sendMessage<NSUInteger>(indexSet, "lastIndex"_sel), count);
    }
    return indexesOf(indexSet);
}

bool isEqualToArray(id self, id other) {
    if (self == other || !isOrStandsFor(other, NSArrayClass) || countOf(self) != countOf(other)) {
        return self == other;
    }
    const Visit visit(self, other);
    return visit.isRepeat() ||
           std::ranges::equal(snapshotOf(self), snapshotOf(other),
                              [](auto& one, auto& two) { return areEqual(toId(one), toId(two)); });
}

void addArrayQueries(BuiltinClass& array) {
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
                [](id self, SEL, id object) { return indexOfEqualElement(self, object); })
        .method("indexOfObjectIdenticalTo:",
                [](id self, SEL, id object) { return indexOfIdentical(self, object); })
        .method(
            "containsObject:",
            [](id self, SEL, id object) { return indexOfEqualElement(self, object) != NSNotFound; })
        .method("isEqual:", isEqual)
        .method("isEqualToArray:", isEqual)
        .method("objectEnumerator", enumeratorMethod<enumeratorOf<false>>)
        .method("reverseObjectEnumerator", enumeratorMethod<enumeratorOf<true>>)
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
    return newArray(idsOf(elements));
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
                    return newArray(idsOf(elements));
                })
        .method("objectsAtIndexes:",
                [](id self, SEL cmd, id indexSet) {
                    Elements elements;
                    for (NSUInteger index : indexesBelow({self, cmd}, indexSet, countOf(self))) {
                        elements.push_back(retained(objectAt(self, index)));
                    }
                    return newArray(idsOf(elements));
                })
        .method("sortedArrayUsingSelector:",
                [](id self, SEL, SEL selector) {
                    return newArray(sortedUsingSelector(idsOf(snapshotOf(self)), selector));
                })
        .method(
            "sortedArrayUsingFunction:context:",
            [](id self, SEL, void* compare, void* context) {
                return newArray(sortedUsingFunction(
                    idsOf(snapshotOf(self)), reinterpret_cast<CompareFunction>(compare), context));
            })
        .method("componentsJoinedByString:", [](id self, SEL cmd, id separator) {
            StringBuffer between;
            if (separator != nil) {
                between.append(Characters({self, cmd}, separator));
            }
            StringBuffer joined;
            Units before;
            for (const Ref<Object>& element : snapshotOf(self)) {
                joined.append(std::exchange(before, between.units()));
                joined.append(Characters(descriptionString(toId(element))));
            }
            return autoreleased(makeStringOfBuffer(std::move(joined)));
        });
}

void replaceAt(id array, NSUInteger index, id object) {
    sendMessage(array, "replaceObjectAtIndex:withObject:"_sel, index, object);
}

// These three change an __NSArrayM in one pass, and any other array by its primitives. `indexes`
// ascend, and have been checked. What is removed dies only when the array is as it should be.

void insertAt(id array, const std::vector<NSUInteger>& indexes, Ids added) {
    if (!Arrays::isGrowing(realClass(array)) || indexes.empty()) {
        for (std::size_t each = 0; each < indexes.size(); ++each) {
            sendMessage(array, "insertObject:atIndex:"_sel, added[each], indexes[each]);
        }
        return;
    }
    Snapshot& elements = elementsToChange(array);
    elements.insert(indexes.front(), indexes.size());
    Ref<Object>* slots = elements.edit();
    for (NSUInteger at = indexes.front(), done = 0; done < indexes.size(); ++at) {
        slots[at] = at == indexes[done] ? retained(added[done++])
                                        : std::move(slots[at + indexes.size() - done]);
    }
}

void removeAt(id array, const std::vector<NSUInteger>& indexes) {
    Elements removed(indexes.size());
    if (!Arrays::isGrowing(realClass(array)) || indexes.empty()) {
        // Going backwards leaves each index valid until its turn.
        for (std::size_t done = 0; done < indexes.size(); ++done) {
            const NSUInteger index = indexes[indexes.size() - 1 - done];
            removed[done] = retained(objectAt(array, index));
            sendMessage(array, "removeObjectAtIndex:"_sel, index);
        }
        return;
    }
    Snapshot& elements = elementsToChange(array);
    Ref<Object>* slots = elements.edit();
    for (NSUInteger at = indexes.front(), done = 0; done < indexes.size(); ++at) {
        (at == indexes[done] ? removed[done++] : slots[at - done]) = std::move(slots[at]);
    }
    elements.erase(indexes.back() + 1 - indexes.size(), indexes.size());
}

void replaceRange(MethodCall call, NSRange range, Ids added) {
    call.requireRange(range, countOf(call.self));
    if (!Arrays::isGrowing(realClass(call.self))) {
        NSUInteger at = range.location;
        for (id object : added) {
            at < NSMaxRange(range)
                ? replaceAt(call.self, at, object)
                : sendMessage(call.self, "insertObject:atIndex:"_sel, object, at);
            ++at;
        }
        if (at < NSMaxRange(range)) {
            removeAt(call.self, indexesOf(toId(makeIndexSet(NSRange{at, NSMaxRange(range) - at}))));
        }
        return;
    }
    Elements others(added.size());
    std::ranges::transform(added, others.begin(), retained);
    others.resize(std::max(added.size(), range.length));
    Snapshot& elements = elementsToChange(call.self);
    const NSUInteger extra = others.size() - range.length;
    std::swap_ranges(others.begin(), others.end(),
                     elements.insert(NSMaxRange(range), extra) - range.length);
    elements.erase(range.location + added.size(), others.size() - added.size());
}

/// `find(from)` gives the next index.
template <class Find>
void removeAllFound(MethodCall call, Find find) {
    std::vector<NSUInteger> indexes;
    for (NSUInteger at = 0; (at = find(at)) != NSNotFound; ++at) {
        indexes.push_back(at);
    }
    if (!indexes.empty()) {
        call.requireIndex(indexes.back(), countOf(call.self));  // An -isEqual: may have shrunk it.
        removeAt(call.self, indexes);
    }
}

/// By -hash, unless there are few.
void removeEqualToAny(MethodCall call, const Elements& unwanted) {
    const Ref<Object> set = unwanted.size() > 16 ? makeCollection(NSSetClass, unwanted) : nullptr;
    const auto isUnwanted = [&](id element) {
        const auto matches = [&](const Ref<Object>& each) { return areEqual(toId(each), element); };
        return set ? sendMessage<id>(toId(set), "member:"_sel, element) != nil
                   : std::ranges::any_of(unwanted, matches);
    };
    removeAllFound(call,
                   [&](NSUInteger from) { return firstPassing(call.self, isUnwanted, from); });
}

/// The elements of `objects`, which must be as many as the indexes.
Elements oneForEach(MethodCall call, id objects, id indexSet) {
    Elements elements = elementsOf(call, objects, NSArrayClass);
    requireIndexSet(call, indexSet);
    if (elements.size() != countOf(indexSet)) {
        call.fail(ErrorKind::InvalidArgument,
                  fmt::format("count of array ({}) differs from count of index set ({})",
                              elements.size(), countOf(indexSet)));
    }
    return elements;
}

void addInsertion(BuiltinClass& array) {
    addGrowthMethods(array);
    array.classMethod("array", emptyMutable)
        .classMethod("arrayWithCapacity:", factory<"initWithCapacity:", NSUInteger>)
        .method("addObject:",
                [](id self, SEL, id object) {
                    sendMessage(self, "insertObject:atIndex:"_sel, object, countOf(self));
                })
        .method("insertObject:atIndex:", abstractMethod<void, id, NSUInteger>)
        .method("insertObjects:atIndexes:", [](id self, SEL cmd, id objects, id indexSet) {
            const Elements added = oneForEach({self, cmd}, objects, indexSet);
            insertAt(self, indexesBelow({self, cmd}, indexSet, countOf(self) + added.size()),
                     idsOf(added));
        });
}

void addRemoval(BuiltinClass& array) {
    array
        .method("removeLastObject",
                [](id self, SEL) {
                    if (const NSUInteger count = countOf(self)) {
                        sendMessage(self, "removeObjectAtIndex:"_sel, count - 1);
                    }
                })
        .method("removeObjectAtIndex:", abstractMethod<void, NSUInteger>)
        .method("removeAllObjects",
                [](id self, SEL cmd) {
                    replaceRange({self, cmd}, {0, countOf(self)}, {});
                })
        .method("removeObject:",
                [](id self, SEL cmd, id object) {
                    removeAllFound({self, cmd}, [&](NSUInteger from) {
                        return indexOfEqualElement(self, object, from);
                    });
                })
        .method("removeObjectIdenticalTo:",
                [](id self, SEL cmd, id object) {
                    removeAllFound({self, cmd}, [&](NSUInteger from) {
                        return indexOfIdentical(self, object, from);
                    });
                })
        .method("removeObjectsInArray:",
                [](id self, SEL cmd, id other) {
                    removeEqualToAny({self, cmd}, elementsOf({self, cmd}, other, NSArrayClass));
                })
        .method("removeObjectsInRange:",
                [](id self, SEL cmd, NSRange range) {
                    replaceRange({self, cmd}, range, {});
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
                    const Elements added = oneForEach({self, cmd}, objects, indexSet);
                    auto object = added.begin();
                    for (NSUInteger at : indexesBelow({self, cmd}, indexSet, countOf(self))) {
                        replaceAt(self, at, toId(*object++));
                    }
                })
        .method("replaceObjectsInRange:withObjectsFromArray:",
                [](id self, SEL cmd, NSRange range, id other) {
                    replaceRange({self, cmd}, range,
                                 idsOf(elementsOf({self, cmd}, other, NSArrayClass)));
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
        .method("sortUsingSelector:",
                [](id self, SEL cmd, SEL selector) {
                    const Snapshot old = snapshotOf(self);
                    replaceRange({self, cmd}, {0, old.size()},
                                 sortedUsingSelector(idsOf(old), selector));
                })
        .method("sortUsingFunction:context:", [](id self, SEL cmd, void* compare, void* context) {
            const Snapshot old = snapshotOf(self);
            replaceRange({self, cmd}, {0, old.size()},
                         sortedUsingFunction(idsOf(old), reinterpret_cast<CompareFunction>(compare),
                                             context));
        });
}

// The private subclasses, which have the storage.

id initArrayPlaceholder(MethodCall call, const id* objects, NSUInteger count) {
    checkedIds(call, objects, count);
    return Arrays::init(
        call.self, count, [=](ArrayStorage & made) __attribute__((flatten)) {
            made.elements = Snapshot(reinterpret_cast<Object* const*>(objects), count);
        });
}

void listElements(id array, StrongReferences& found) {
    std::size_t index = 0;
    for (const Ref<Object>& element : storageOf(array).elements) {
        found.push_back({fmt::format("[{}]", index++), toId(element)});
    }
}

/// All in one batch, so that the loop looks for a change before every element.
NSUInteger enumerate(ArrayStorage& storage, NSFastEnumerationState* state) {
    requireNonNull(state, "fast enumeration: the state");
    const NSUInteger count = storage.elements.size();
    const NSUInteger given = std::min(std::exchange(state->state, count), count);
    state->itemsPtr = const_cast<id*>(idsOf(storage.elements).data()) + given;
    state->mutationsPtr = &storage.mutations;
    return count - given;
}

void addArrayPrimitives(BuiltinClass& array) {
    declareHeldObjects(array.get(), listElements);
    const auto objectAt = [](id self, SEL cmd, NSUInteger index) {
        MethodCall{self, cmd}.requireIndex(index, storageOf(self).elements.size());
        return toId(storageOf(self).elements[index]);
    };
    array.method("count", [](id self, SEL) { return storageOf(self).elements.size(); })
        .method("objectAtIndex:", objectAt)
        .method("objectAtIndexedSubscript:", objectAt)
        .method("countByEnumeratingWithState:objects:count:",
                [](id self, SEL, NSFastEnumerationState* state, id*, NSUInteger) {
                    return enumerate(storageOf(self), state);
                });
}

[[gnu::flatten]] void insertElement(MethodCall call, id object, NSUInteger index) {
    call.requireObject(object);
    Ref<Object> added = retained(object);
    if (const NSUInteger count = storageOf(call.self).elements.size(); index != count) {
        call.requireIndex(index, count);
        changeElement(call.self, index,
                      [&](Snapshot& all) { *all.insert(index) = std::move(added); });
    } else {
        changeElement(call.self, index, [&](Snapshot& all) { all.append(std::move(added)); });
    }
}

void removeElement(MethodCall call, NSUInteger index) {
    call.requireIndex(index, storageOf(call.self).elements.size());
    Ref<Object> removed;  // Its dealloc may use the array.
    changeElement(call.self, index, [&](Snapshot& all) {
        removed = std::move(all.edit()[index]);
        all.erase(index);
    });
}

void addChangingPrimitives(BuiltinClass array) {
    array
        .method("addObject:",  // By a message, as on Apple's systems: programs swizzle that one.
                [](id self, SEL, id object) {
                    sendMessage(self, "insertObject:atIndex:"_sel, object,
                                storageOf(self).elements.size());
                })
        .method("insertObject:atIndex:", withCall<insertElement>)
        .method("removeLastObject",
                [](id self, SEL cmd) {
                    if (const NSUInteger count = storageOf(self).elements.size()) {
                        removeElement({self, cmd}, count - 1);
                    }
                })
        .method("removeObjectAtIndex:", withCall<removeElement>)
        .method("removeAllObjects", [](id self, SEL) { elementsToChange(self) = {}; })
        .method("replaceObjectAtIndex:withObject:", [](id self, SEL cmd, NSUInteger index,
                                                       id object) {
            const MethodCall call{self, cmd};
            call.requireObject(object);
            Ref<Object> added = retained(object);
            call.requireIndex(index, storageOf(self).elements.size());
            changeElement(self, index, [&](Snapshot& all) { std::swap(all.edit()[index], added); });
        });
}

}  // namespace

void installArrays() {
    isEqualByAddress =
        method_getImplementation(class_getInstanceMethod(&NSObjectClass, "isEqual:"_sel));
    BuiltinClass array(NSArrayClass, NSArrayMetaclass, "NSArray", &NSObjectClass);
    array.instancesAre(detail::describeClass<foundation::NSArray, Object>())
        .classMethod("allocWithZone:", Arrays::allocate)
        .classMethod("array", factory<"init">)
        .classMethod("arrayWithObject:", collectionWithObject)
        .classMethod("arrayWithObjects:", collectionWithObjects)
        .classMethod("arrayWithObjects:count:",
                     factory<"initWithObjects:count:", const id*, NSUInteger>)
        .classMethod("arrayWithArray:", factory<"initWithArray:", id>);
    addElementMethods(array);
    addArrayQueries(array);
    addDerivedArrays(array);

    BuiltinClass changing(NSMutableArrayClass, NSMutableArrayMetaclass, "NSMutableArray",
                          &NSArrayClass);
    changing.instancesAre(detail::describeClass<foundation::NSMutableArray, Object>());
    addInsertion(changing);
    addRemoval(changing);
    addReplacement(changing);

    Arrays::definePlaceholder().method("initWithObjects:count:", withCall<initArrayPlaceholder>);
    addChangingPrimitives(Arrays::defineStorage(addArrayPrimitives));
}

id emptyArray() noexcept {
    return Arrays::empty();
}

NSUInteger indexOfEqualElement(id array, id object, NSUInteger from) {
    if (equalsOnlyItself(object)) {
        return indexOfIdentical(array, object, from);
    }
    return firstPassing(
        array, [&](id element) { return areEqual(object, element); }, from);
}

Ref<Object> makeArray(Snapshot elements) {
    return detail::adoptId(Arrays::init(
        nil, elements.size(), [&](ArrayStorage& made) { made.elements = std::move(elements); }));
}

Snapshot snapshotOf(id collection) {
    if (const Snapshot* stored = collection != nil ? storedElements(collection) : nullptr) {
        return *stored;
    }
    return listOf(collection);
}

Journal<Ref<Object>>::Snapshot snapshotOfArray(Object* array) {
    id self = toId(array);
    return Arrays::isGrowing(realClass(self))
               ? storageOf(self).journal.snapshotOf(storageOf(self).elements)
               : Journal<Ref<Object>>::Snapshot(snapshotOf(self));
}

}  // namespace miniobjc::runtime
