#include "support/c_door.hpp"
#include "support/catch.hpp"

using namespace test;

TEST_CASE("a send reaches the method with its arguments", "[MSG-2]") {
    Class cls = newClass("Adder");
    addMethod(cls, "add:to:", "d@:id",
              [](id, SEL, int first, double second) { return first + second; });
    const Owned adder(cls);

    CHECK(msg<double>(adder.get(), "add:to:", 1, 0.5) == 1.5);  // Through the slow path.
    CHECK(msg<double>(adder.get(), "add:to:", 2, 0.5) == 2.5);  // From the cache.
}
