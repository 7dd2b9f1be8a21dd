// Two classes, an override, a super call, and what a misspelt selector says.
#include <cstdio>
#include <string>

#include <miniobjc/core.hpp>

using namespace miniobjc;

struct Animal : Object {  // Ordinary members are the ivars.
    explicit Animal(std::string name) : name(std::move(name)) {}
    std::string speak() const { return name + " says"; }

    std::string name;
    int age = 0;
};

struct Dog : Animal {
    using Animal::Animal;
};

constinit Selector<std::string()> speak{"speak"};
constinit Selector<int()> age{"age"};
constinit Selector<void(int)> setAge{"setAge:"};

int main() {
    defineClass<Animal>("Animal").method<&Animal::speak>(speak).property<&Animal::age>("age");
    defineClass<Dog, Animal>("Dog").method(
        speak, [](Dog& self) { return sendSuper<Dog>(self, speak) + " woof"; });

    const Ref<Animal> generic = make<Animal>("Generic");
    const Ref<Animal> rex = make<Dog>("Rex");
    std::puts(send(generic, speak).c_str());
    std::puts(send(rex, speak).c_str());  // The object's class decides, not the variable's type.

    send(rex, setAge, 3);  // Dog inherits the property.
    std::printf("Rex is %d\n", send(rex, age));

    const Ref<Animal> nobody;
    std::printf("nil is %d\n", send(nobody, age));  // A send to nil runs nothing.

    try {
        send(rex, Selector<std::string()>("speek"));
    } catch (const Error& error) {
        std::puts(error.what());
    }
    try {
        send(rex, Selector<void(double)>("setAge:"), 3.5);
    } catch (const Error& error) {
        std::puts(error.what());
    }
}
