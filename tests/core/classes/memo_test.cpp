// The runtime remembers answers about a class until that class changes. Key-value coding shows when
// it asks again, since each search for an ivar sends +accessInstanceVariablesDirectly.
#include <thread>

#include <miniobjc/key_value.hpp>

#include "support/c_door.hpp"
#include "support/catch.hpp"

using namespace miniobjc;
using namespace test;

namespace {

int searches = 0;

BOOL countSearch(id /*self*/, SEL /*selector*/) {
    ++searches;
    return YES;
}

/// `child` has an ivar named `size`, and no getter.
struct Family {
    Family() {
        class_addIvar(child, "size", sizeof(int), 2, "i");
        addMethod(metaclassOf(parent), "accessInstanceVariablesDirectly", "B@:", countSearch);
        objc_registerClassPair(child);
        object = ClassHandle(child).make();
        size();
        searches = 0;
    }

    int size() const { return valueForKey<int>(object, "size"); }

    Class parent = newClass("Parent");
    Class child = beginClass("Child", parent);
    Ref<Object> object;
};

bool conforms(Class cls, Protocol* protocol) {
    return msg<BOOL>(cls, "conformsToProtocol:", protocol);
}

}  // namespace

TEST_CASE("a change to any other class leaves an answer remembered", "[memo]") {
    const Family family;
    for (Class other : {newClass("Stranger"), newClass("Sibling", family.parent),
                        newClass("Grandchild", family.child)}) {
        addMethod(other, "size", "i@:", give<1>);
        class_replaceMethod(other, sel_registerName("size"), impOf(give<2>), "i@:");
        class_addProtocol(other, objc_getProtocol("NSCopying"));
        objc_disposeClassPair(other);
        CHECK(family.size() == 0);
    }
    CHECK(searches == 0);
}

TEST_CASE("a change to either side of a superclass is seen", "[memo]") {
    const Family family;
    addMethod(metaclassOf(family.parent), "anything", "i@:", give<1>);
    CHECK(family.size() == 0);
    CHECK(searches == 1);

    std::thread([&] { addMethod(family.parent, "size", "i@:", give<7>); }).join();
    CHECK(family.size() == 7);
}

TEST_CASE("a new superclass is seen", "[memo]") {
    const Family family;
    Class other = newClass("OtherParent");
    addMethod(other, "size", "i@:", give<7>);
    class_setSuperclass(family.child, other);
    CHECK(family.size() == 7);
}

TEST_CASE("a change to a metaclass is seen by a class that has borrowed it", "[memo]") {
    const Family family;
    Class lender = metaclassOf(newClass("Lender", family.parent));
    Class own = object_setClass(asId(family.child), lender);
    addMethod(lender, "anything", "i@:", give<1>);
    family.size();
    CHECK(searches == 1);
    object_setClass(asId(family.child), own);
}

TEST_CASE("a metaclass is seen to be lent, and to be given back", "[memo]") {
    const Family family;
    Class lender = metaclassOf(newClass("Mock", family.parent));
    Class own = object_setClass(asId(family.child), lender);
    family.size();
    CHECK(searches == 1);

    object_setClass(asId(family.child), own);
    family.size();
    CHECK(searches == 2);
}

TEST_CASE("a class method is seen to hide the root class's instance method", "[memo]") {
    Class root = newClass("Root", Nil);
    Class child = newClass("Child", root);
    Class grandchild = newClass("Grandchild", child);
    SEL size = sel_registerName("size");
    addMethod(root, "size", "i@:", give<1>);
    REQUIRE(class_getClassMethod(grandchild, size) == class_getInstanceMethod(root, size));

    addMethod(metaclassOf(child), "size", "i@:", give<2>);
    CHECK(method_getImplementation(class_getClassMethod(grandchild, size)) == impOf(give<2>));
}

TEST_CASE("a class has none of the answers of one that was disposed of", "[memo]") {
    SEL size = sel_registerName("size");
    for (int round = 0; round < 20; ++round) {  // The allocator gives the address out again.
        Class cls = newClass("Passing");
        CHECK(class_getInstanceMethod(cls, size) == nullptr);
        addMethod(cls, "size", "i@:", give<1>);
        CHECK(class_getInstanceMethod(cls, size) != nullptr);
        objc_disposeClassPair(cls);
    }
}

TEST_CASE("conformance follows an adoption, and a protocol that grows", "[memo]") {
    const Family family;
    Protocol* growing = objc_allocateProtocol(uniqueName("Growing").c_str());
    Protocol* copying = objc_getProtocol("NSCopying");
    REQUIRE_FALSE(conforms(family.child, growing));
    class_addProtocol(family.parent, growing);
    CHECK(conforms(family.child, growing));

    REQUIRE_FALSE(conforms(family.child, copying));
    protocol_addProtocol(growing, copying);
    CHECK(conforms(family.child, copying));
}
