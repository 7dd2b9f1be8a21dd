// The private classes of the array cluster, under Apple's names. +alloc gives a placeholder, whose
// init method then knows which to make: __NSArray0, __NSSingleObjectArrayI, __NSArrayI or
// __NSArrayM. Each has its own copy of every primitive, so each can be swizzled by itself.
#include "values/array_storage.hpp"

#include "values/held_objects.hpp"

namespace miniobjc::runtime {
namespace {

constinit ClassPair arrayPlaceholderClass;
constinit ClassPair emptyArrayClass;
constinit ClassPair singleArrayClass;
constinit ClassPair fixedArrayClass;
constinit ClassPair growingArrayClass;

struct ArrayStorage : Object {
    Snapshot elements;
    unsigned long mutations = 0;
};
struct SingleArrayStorage : ArrayStorage {};
struct MutableArrayStorage : ArrayStorage {};

constinit Immortal<> fixedArrayPlaceholder{&arrayPlaceholderClass.cls};
constinit Immortal<> growingArrayPlaceholder{&arrayPlaceholderClass.cls};
constinit Immortal<ArrayStorage> theEmptyArray{&emptyArrayClass.cls};

ArrayStorage& storageOf(id array) {
    return detail::selfAs<ArrayStorage>(array);
}

Snapshot& elementsToChange(id array) {
    ++storageOf(array).mutations;
    return storageOf(array).elements;
}

bool isFixedClass(Class cls) noexcept {
    return cls == &fixedArrayClass.cls || cls == &singleArrayClass.cls ||
           cls == &emptyArrayClass.cls;
}

template <class Storage>
[[gnu::flatten]] id newArray(Ids objects) {
    Ref<Storage> array = make<Storage>();
    array->elements = Snapshot(reinterpret_cast<Object* const*>(objects.data()), objects.size());
    return handedOver(std::move(array));
}

id initArrayPlaceholder(id self, Ids objects) {
    return self == growingArrayPlaceholder ? newArray<MutableArrayStorage>(objects)
           : objects.size() > 1            ? newArray<ArrayStorage>(objects)
           : objects.size() == 1           ? newArray<SingleArrayStorage>(objects)
                                           : emptyArray();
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

BuiltinClass& addArrayPrimitives(BuiltinClass& array) {
    declareHeldObjects(array.get(), listElements);
    const auto objectAt = [](id self, SEL cmd, NSUInteger index) {
        MethodCall{self, cmd}.requireIndex(index, storageOf(self).elements.size());
        return toId(storageOf(self).elements[index]);
    };
    return array.method("count", [](id self, SEL) { return storageOf(self).elements.size(); })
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
        *elementsToChange(call.self).insert(index) = std::move(added);
    } else {
        elementsToChange(call.self).append(std::move(added));
    }
}

void removeElement(MethodCall call, NSUInteger index) {
    call.requireIndex(index, storageOf(call.self).elements.size());
    Snapshot& elements = elementsToChange(call.self);
    const Ref<Object> removed =
        std::move(elements.edit()[index]);  // Its dealloc may use the array.
    elements.erase(index);
}

void addChangingPrimitives(BuiltinClass& array) {
    array
        .method("addObject:",  // By a message, as on Apple's systems: programs swizzle that one.
                [](id self, SEL, id object) {
                    sendMessage(self, "insertObject:atIndex:"_sel, object,
                                storageOf(self).elements.size());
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
        .method("removeAllObjects", [](id self, SEL) { elementsToChange(self) = {}; })
        .method("replaceObjectAtIndex:withObject:",
                [](id self, SEL cmd, NSUInteger index, id object) {
                    const MethodCall call{self, cmd};
                    call.requireObject(object);
                    Ref<Object> added = retained(object);
                    call.requireIndex(index, storageOf(self).elements.size());
                    elementsToChange(self).edit()[index] = std::move(added);
                });
}

}  // namespace

void installArrayStorage() {
    arrayPlaceholderClass.define("__NSPlaceholderArray", NSMutableArrayClass, immortal)
        .method("init", [](id self, SEL) { return initArrayPlaceholder(self, {}); })
        .method("initWithObjects:count:",
                [](id self, SEL cmd, const id* objects, NSUInteger count) {
                    return initArrayPlaceholder(self, checkedIds({self, cmd}, objects, count));
                });

    BuiltinClass immutables[] = {
        emptyArrayClass.define("__NSArray0", NSArrayClass, immortal),
        singleArrayClass.defineAs<SingleArrayStorage>("__NSSingleObjectArrayI", NSArrayClass),
        fixedArrayClass.defineAs<ArrayStorage>("__NSArrayI", NSArrayClass)};
    for (BuiltinClass& each : immutables) {
        addArrayPrimitives(each).method("copyWithZone:", copyByRetaining);
    }
    BuiltinClass changing =
        growingArrayClass.defineAs<MutableArrayStorage>("__NSArrayM", NSMutableArrayClass);
    addChangingPrimitives(addArrayPrimitives(changing));
}

id allocateArray(Class self, SEL /*cmd*/, void* zone) {
    return self == &NSArrayClass || isFixedClass(self) ? fixedArrayPlaceholder
           : self == &NSMutableArrayClass || self == &growingArrayClass.cls
               ? growingArrayPlaceholder
               : _objc_rootAllocWithZone(self, zone);
}

id emptyArray() noexcept {
    return theEmptyArray;
}

const Snapshot* storedElements(id array) noexcept {
    Class cls = realClass(array);
    return cls == &growingArrayClass.cls || isFixedClass(cls) ? &storageOf(array).elements
                                                              : nullptr;
}

// In each of these, what is removed dies only when the array is as it should be.

bool replaceStored(id array, NSRange range, Ids added) {
    if (realClass(array) != &growingArrayClass.cls) {
        return false;
    }
    Elements others(added.size());
    std::ranges::transform(added, others.begin(), retained);
    others.resize(std::max(added.size(), range.length));
    Snapshot& elements = elementsToChange(array);
    const NSUInteger extra = others.size() - range.length;
    std::swap_ranges(others.begin(), others.end(),
                     elements.insert(NSMaxRange(range), extra) - range.length);
    elements.erase(range.location + added.size(), others.size() - added.size());
    return true;
}

bool insertStored(id array, const std::vector<NSUInteger>& indexes, Ids added) {
    if (realClass(array) != &growingArrayClass.cls || indexes.empty()) {
        return indexes.empty();
    }
    Snapshot& elements = elementsToChange(array);
    elements.insert(indexes.front(), indexes.size());
    Ref<Object>* slots = elements.edit();
    for (NSUInteger at = indexes.front(), done = 0; done < indexes.size(); ++at) {
        slots[at] = at == indexes[done] ? retained(added[done++])
                                        : std::move(slots[at + indexes.size() - done]);
    }
    return true;
}

bool removeStored(id array, const std::vector<NSUInteger>& indexes) {
    if (realClass(array) != &growingArrayClass.cls || indexes.empty()) {
        return indexes.empty();
    }
    Elements removed(indexes.size());
    Snapshot& elements = elementsToChange(array);
    Ref<Object>* slots = elements.edit();
    for (NSUInteger at = indexes.front(), done = 0; done < indexes.size(); ++at) {
        (at == indexes[done] ? removed[done++] : slots[at - done]) = std::move(slots[at]);
    }
    elements.erase(indexes.back() + 1 - indexes.size(), indexes.size());
    return true;
}

}  // namespace miniobjc::runtime
