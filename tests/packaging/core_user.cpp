// A user of the core alone. It takes each path on which the core would call upward.
#include <cstdio>
#include <cstdlib>
#include <miniobjc/core.hpp>
#include <string>

#include <objc/runtime.h>

using namespace miniobjc;

namespace {

struct Place {
    double x, y;
};

struct Dog : Object {
    Place place{};
};

constinit Selector<std::string()> speak{"speak"};
constinit Selector<Place()> place{"place"};
constinit AssociationKey<std::string> nickname;

void expect(bool isSo, const char* what) {
    if (!isSo) {
        std::printf("not so: %s\n", what);
        std::exit(EXIT_FAILURE);
    }
}

}  // namespace

int main() {
    expect(!classNamed("NSString"), "only the core is loaded");
    defineClass<Dog>("Dog").property<&Dog::place>("place").method(
        speak, [](Dog&) { return std::string("woof"); });

    Ref<Dog> rex = make<Dog>();
    rex->place.y = 2;
    expect(send(rex, place).y == 2, "a struct comes back");

    const auto unanswered = trySend(rex, Selector<void()>("speek"));
    expect(std::string(unanswered.error().what()).ends_with("Did you mean 'speak'?"),
           "forwarding ends in an error");

    extendObject(rex).method(speak, [word = std::string("yip")](Dog&) { return word; });
    expect(send(rex, speak) == "yip" && send(make<Dog>(), speak) == "woof", "one object differs");

    nickname.set(rex, "Rexy");
    expect(nickname.get(rex) == "Rexy", "an association stays");
    const Weak<Dog> weak = rex;
    rex = nullptr;
    expect(!weak.lock() && !classNamed("Dog_instance1"), "the object and its own class have gone");
}
