// NSSet is written on -count, -member: and -objectEnumerator, and NSMutableSet on -addObject: and
// -removeObject:.
#include "startup.hpp"
#include "values/object_table.hpp"

MINIOBJC_BUILTIN_CLASS(NSSet);
MINIOBJC_BUILTIN_CLASS(NSMutableSet);

namespace miniobjc::runtime {
namespace {

bool contains(id set, id object) {
    return sendMessage<id>(set, "member:"_sel, object) != nil;
}

/// The members of `self` that are in `other` too, or those that are not.
Elements membersThat(bool areInOther, MethodCall call, id other) {
    if (other != nil) {
        call.requireInstance(other, NSSetClass);
    }
    Elements members = elementsOf(call.self);
    std::erase_if(members,
                  [&](auto& member) { return contains(other, toId(member)) != areInOther; });
    return members;
}

bool isEqualToSet(MethodCall call, id other) {
    if (!isInstance(other, NSSetClass) || countOf(call.self) != countOf(other)) {
        return false;
    }
    const Visit visit(call.self, other);
    return visit.isRepeat() || membersThat(false, call, other).empty();
}

id adding(id set, const Elements& added) {
    Elements members = elementsOf(set);
    members.insert(members.end(), added.begin(), added.end());
    return autoreleased(makeCollection(NSSetClass, members));
}

void addCreation(BuiltinClass& set) {
    addElementMethods(set, "set");
    set.classMethod("setWithSet:", factory<"initWithSet:", id>)
        .method("initWithSet:",
                [](id self, SEL cmd, id other) {
                    const auto read = [&] { return elementsOf({self, cmd}, other, NSSetClass); };
                    const Elements members = orRelease(self, read);
                    return sendMessage<id>(self, "initWithObjects:count:"_sel, idsOf(members),
                                           members.size());
                })
        .method("copyWithZone:", copyElementsAs<NSSetClass>)
        .method("mutableCopyWithZone:", copyElementsAs<NSMutableSetClass>)
        .method("setByAddingObject:",
                [](id self, SEL cmd, id object) {
                    MethodCall{self, cmd}.requireObject(object);
                    return adding(self, {retained(object)});
                })
        .method("setByAddingObjectsFromSet:",
                [](id self, SEL cmd, id other) {
                    return adding(self, elementsOf({self, cmd}, other, NSSetClass));
                })
        .method("setByAddingObjectsFromArray:", [](id self, SEL cmd, id array) {
            return adding(self, elementsOf({self, cmd}, array, NSArrayClass));
        });
}

void addQueries(BuiltinClass& set) {
    const auto isEqual = [](id self, SEL cmd, id other) {
        return isEqualToSet({self, cmd}, other);
    };
    set.method("member:", abstractMethod<id, id>)
        .method("objectEnumerator", abstractMethod<id>)
        .method("containsObject:", [](id self, SEL, id object) { return contains(self, object); })
        .method("anyObject",
                [](id self, SEL) {
                    return sendMessage<id>(sendMessage<id>(self, "objectEnumerator"_sel),
                                           "nextObject"_sel);
                })
        .method("allObjects",
                [](id self, SEL) {
                    return autoreleased(makeCollection(NSArrayClass, elementsOf(self)));
                })
        .method("isSubsetOfSet:",
                [](id self, SEL cmd, id other) {
                    return membersThat(false, {self, cmd}, other).empty();
                })
        .method("intersectsSet:",
                [](id self, SEL cmd, id other) {
                    return !membersThat(true, {self, cmd}, other).empty();
                })
        .method("isEqual:", isEqual)
        .method("isEqualToSet:", isEqual)
        .method("countByEnumeratingWithState:objects:count:",
                [](id self, SEL, NSFastEnumerationState* state, id* buffer, NSUInteger room) {
                    return enumerateThrough(self, "objectEnumerator"_sel, state, buffer, room);
                });
}

void removeAll(id set, const Elements& members) {
    for (const Ref<Object>& member : members) {
        sendMessage(set, "removeObject:"_sel, toId(member));
    }
}

void addMutation(BuiltinClass& set) {
    addGrowthMethods(set, "set");
    set.method("removeObject:", abstractMethod<void, id>)
        .method("removeAllObjects", [](id self, SEL) { removeAll(self, elementsOf(self)); })
        .method("unionSet:",
                [](id self, SEL cmd, id other) {
                    addAll(self, elementsOf({self, cmd}, other, NSSetClass));
                })
        .method("minusSet:",
                [](id self, SEL cmd, id other) {
                    removeAll(self, elementsOf({self, cmd}, other, NSSetClass));
                })
        .method("intersectSet:",
                [](id self, SEL cmd, id other) {
                    removeAll(self, membersThat(false, {self, cmd}, other));
                })
        .method("setSet:", [](id self, SEL cmd, id other) {
            const Elements members = elementsOf({self, cmd}, other, NSSetClass);
            sendMessage(self, "removeAllObjects"_sel);
            addAll(self, members);
        });
}

// The two private subclasses, which have the storage.

constinit objc_class fixedClass{};
constinit objc_class fixedMetaclass{};
constinit objc_class growingClass{};
constinit objc_class growingMetaclass{};

struct SetStorage : TableStorage {};
struct MutableSetStorage : TableStorage {};

void addReadingPrimitives(BuiltinClass& set) {
    addTablePrimitives(set, "objectEnumerator");
    set.method("initWithObjects:count:",
               [](id self, SEL cmd, const id* objects, NSUInteger count) {
                   return orRelease(self, [&] {
                       for (const Ref<Object>& member : elementsOf({self, cmd}, objects, count)) {
                           tableOf(self).set(member, nullptr);
                       }
                       return self;
                   });
               })
        .method("anyObject", [](id self, SEL) { return tableOf(self).newestKey(); })
        .method("member:", [](id self, SEL, id object) {
            const ObjectTable::Entry* entry = tableOf(self).find(object);
            return entry != nullptr ? toId(entry->key) : nil;
        });
}

}  // namespace

void installSets() {
    BuiltinClass set(NSSetClass, NSSetMetaclass, "NSSet", &NSObjectClass);
    set.instancesAre(detail::describeClass<foundation::NSSet, Object>())
        .classMethod("allocWithZone:", allocateInCluster<NSSetClass, fixedClass>);
    addCreation(set);
    addQueries(set);

    BuiltinClass changing(NSMutableSetClass, NSMutableSetMetaclass, "NSMutableSet", &NSSetClass);
    changing.instancesAre(detail::describeClass<foundation::NSMutableSet, Object>())
        .classMethod("allocWithZone:", allocateInCluster<NSMutableSetClass, growingClass>);
    addMutation(changing);

    BuiltinClass fixed(fixedClass, fixedMetaclass, "__NSSetI", &NSSetClass);
    fixed.instancesAre(detail::describeClass<SetStorage, Object>())
        .method("copyWithZone:", copyByRetaining);
    addReadingPrimitives(fixed);

    BuiltinClass growing(growingClass, growingMetaclass, "__NSSetM", &NSMutableSetClass);
    growing.instancesAre(detail::describeClass<MutableSetStorage, Object>())
        .method("addObject:",
                [](id self, SEL cmd, id object) {
                    MethodCall{self, cmd}.requireObject(object);
                    tableOf(self).set(retained(object), nullptr);
                })
        .method("removeObject:",
                [](id self, SEL cmd, id object) {
                    MethodCall{self, cmd}.requireObject(object);
                    tableOf(self).remove(object);
                })
        .method("removeAllObjects", [](id self, SEL) { tableOf(self).clear(); });
    addReadingPrimitives(growing);
}

}  // namespace miniobjc::runtime
