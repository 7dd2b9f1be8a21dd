// Categories, swizzles and methods of one object.
#include <cstdlib>
#include <fstream>
#include <memory>
#include <thread>

#include "support/c_door.hpp"
#include "support/catch.hpp"
#include "support/cxx_door.hpp"

using namespace miniobjc;
using namespace test;

namespace {

constinit Selector<std::string()> who{"who"};

auto saying(std::string text) {
    return [text = std::move(text)](Object&) { return text; };
}

auto wrappingIn(std::string name) {
    return
        [name = std::move(name)](Object&, auto original) { return name + "(" + original() + ")"; };
}

ClassHandle classSaying(const std::string& text, ClassHandle superclass = classOf<Object>()) {
    return draftClass(uniqueName("Speaker"), superclass).finish().method(who, saying(text));
}

Method whoOf(ClassHandle cls) {
    return class_getInstanceMethod(cls.get(), who.get());
}

}  // namespace

TEST_CASE("a category shadows at once, and removes nothing",
          "[CAT-1][CAT-2][CAT-3][METH-2][METH-7][MYTH-8]") {
    const ClassHandle cls = classSaying("own");
    const Ref<Object> object = cls.make();
    const Ref<Object> heir = ClassHandle(newClass("Heir", cls.get())).make();
    const Ref<Object> overrider = classSaying("subclass", cls).make();
    REQUIRE(send(heir, who) == "own");
    Method own = whoOf(cls);
    const std::size_t size = class_getInstanceSize(cls.get());

    extendClass(cls, "First").method(who, saying("first"));
    extendClass(cls, "Second").method(who, saying("second")).classMethod(who, [](ClassHandle) {
        return "class";
    });

    CHECK(send(object, who) == "second");
    CHECK(send(heir, who) == "second");
    CHECK(send(overrider, who) == "subclass");
    CHECK(send(cls, who) == "class");
    CHECK(class_getInstanceSize(cls.get()) == size);
    CHECK_FALSE(class_addMethod(cls.get(), who.get(), method_getImplementation(own), ""));

    unsigned count = 0;
    const std::unique_ptr<Method[], decltype(&std::free)> methods(
        class_copyMethodList(cls.get(), &count), &std::free);
    REQUIRE(count == 3);
    CHECK(methods[0] == whoOf(cls));
    CHECK(methods[2] == own);
    CHECK(call<std::string>(method_getImplementation(own), toId(object), who.get()) == "own");
}

TEST_CASE(
    "each capturing lambda has an IMP of its own, and no page is both writable and executable",
    "[cxx]") {
    const ClassBuilder<Object> cls = extendClass(newClass("Many"));
    const Ref<Object> object = cls.handle().make();
    constexpr int count = 2500;  // More than one block of trampolines.
    for (int index = 0; index < count; ++index) {
        cls.method(Selector<int()>("many" + std::to_string(index)),
                   [index](Object&) { return index; });
    }
    int right = 0;
    for (int index = 0; index < count; ++index) {
        right += msg<int>(toId(object), ("many" + std::to_string(index)).c_str()) == index ? 1 : 0;
    }
    CHECK(right == count);

    std::ifstream maps("/proc/self/maps");
    REQUIRE(maps.is_open());
    CHECK_FALSE(contains(std::string(std::istreambuf_iterator<char>(maps), {}), " rwx"));
}

TEST_CASE("swizzling an inherited method touches only the class named", "[cxx][METH-5]") {
    const ClassHandle parent = classSaying("original");
    const ClassHandle child = newClass("Child", parent.get());
    const bool childFirst = GENERATE(true, false);
    extendClass(childFirst ? child : parent)
        .swizzle(who, wrappingIn(childFirst ? "child" : "parent"));
    CHECK(send(parent.make(), who) == (childFirst ? "original" : "parent(original)"));

    extendClass(childFirst ? parent : child)
        .swizzle(who, wrappingIn(childFirst ? "parent" : "child"));
    CHECK(send(child.make(), who) == "child(parent(original))");
    CHECK(send(parent.make(), who) == "parent(original)");
}

TEST_CASE("a swizzle may change arguments, and wrap a class method", "[cxx]") {
    const Selector<int(int)> twice("twice:");
    const ClassHandle cls =
        extendClass(newClass("Doubler"))
            .classMethod(twice, [](ClassHandle, int value) { return 2 * value; })
            .swizzleClassMethod(
                twice, [](ClassHandle, auto original, int value) { return original(value + 1); });
    CHECK(send(cls, twice, 1) == 4);
}

TEST_CASE("a swizzle of no method, or with a wrong signature, is refused", "[cxx]") {
    const ClassHandle cls = classSaying("own");
    CHECK(contains(errorFrom(ErrorKind::UnrecognizedSelector,
                             [&] {
                                 extendClass(cls).swizzle(Selector<std::string()>("whom"),
                                                          wrappingIn("x"));
                             }),
                   "Did you mean 'who'?"));
    errorFrom(ErrorKind::WrongSignature, [&] {
        extendClass(cls).swizzle(Selector<int()>("who"),
                                 [](Object&, auto original) { return original(); });
    });
    CHECK(send(cls.make(), who) == "own");
}

TEST_CASE("a class stays while another still calls its lambda", "[cxx][TRAP-12]") {
    const ClassHandle first = classSaying("first");
    const ClassHandle second = classSaying("second");
    method_exchangeImplementations(whoOf(first), whoOf(second));
    CHECK(
        contains(errorFrom(ErrorKind::ClassInUse, [&] { first.dispose(); }), "one of its lambdas"));
    CHECK(send(second.make(), who) == "first");

    method_exchangeImplementations(whoOf(first), whoOf(second));
    CHECK_NOTHROW(first.dispose());
}

TEST_CASE("a method of one object leaves the others alone, and goes with it", "[cxx][DYN-8]") {
    const ClassHandle cls = classSaying("own");
    Ref<Object> special = cls.make();
    const Weak<Object> weak = special;
    const Selector<void()> extra("extra");
    Log log;
    extendObject(special).swizzle(who, wrappingIn("special"));
    extendObject(special).method(extra, [captured = Witness("captured", log)](Object&) {});
    objc_removeAssociatedObjects(toId(special));

    CHECK(send(special, who) == "special(own)");
    CHECK(send(cls.make(), who) == "own");
    CHECK(respondsTo(special, extra));
    CHECK(weak.lock() == special);
    CHECK(send(special, Selector<ClassHandle()>("class")) == cls);
    CHECK(classOf(special).superclass() == cls);

    const std::string subclass(classOf(special).name());
    special = nullptr;
    CHECK(log == Log{"captured"});
    CHECK_FALSE(classNamed(subclass));
    CHECK_NOTHROW(cls.dispose());
}

TEST_CASE("a method of one object may drop the last reference to it", "[cxx]") {
    Ref<Object> object = make<Object>();
    extendObject(object).method(who, [&object, text = std::string(50, 'x')](Object&) {
        object = nullptr;
        return text;
    });
    CHECK(send(object, who) == std::string(50, 'x'));
}

TEST_CASE("two threads may extend one object at once", "[cxx][threads]") {
    const Selector<std::string()> other("other");
    for (int round = 0; round < 50; ++round) {
        const Ref<Object> object = make<Object>();
        std::thread thread([&] { extendObject(object).method(other, saying("other")); });
        extendObject(object).method(who, saying("who"));
        thread.join();
        REQUIRE(send(object, who) + send(object, other) == "whoother");
    }
}

TEST_CASE("only an ordinary object can have methods of its own", "[cxx]") {
    CHECK(contains(errorFrom(ErrorKind::InvalidArgument, [] { extendObject(Ref<Object>()); }),
                   "nil"));
    CHECK(contains(errorFrom(ErrorKind::InvalidArgument, [] { extendObject(classOf<Object>()); }),
                   "a class"));
}
