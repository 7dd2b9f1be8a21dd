// A C++ user of the installed library, with or without RTTI and exceptions.
#include <cstdlib>
#include <miniobjc/miniobjc.hpp>
#include <string>

using namespace miniobjc;

struct Animal : Object {
    std::string name = "Rex";
    std::string speak() const { return name + " says"; }
};
struct Dog : Animal {};

constinit Selector<std::string()> speak{"speak"};
constinit AssociationKey<std::string> nickname;

int main() {
    defineClass<Animal>("Animal").method<&Animal::speak>(speak);
    defineClass<Dog, Animal>("Dog").method(
        speak, [](Dog& self) { return sendSuper<Dog>(self, speak) + " woof"; });

    Ref<Dog> rex = make<Dog>();
    const Weak<Dog> weak = rex;
    nickname.set(rex, "Rexy");
    const bool answered = send(rex, speak) == "Rex says woof" && nickname.get(rex) == "Rexy";
    rex = nullptr;
    send(rex, Selector<void(std::size_t)>("setAge:"), 3);  // An int, and no warning.
    return answered && !weak.lock() ? EXIT_SUCCESS : EXIT_FAILURE;
}
