// What tools/header-cost measures: a class with a method and a property, made and sent a message.
#include <miniobjc/miniobjc.hpp>

#ifndef CLASSES
#define CLASSES 1
#endif

using namespace miniobjc;

template <int Number>
struct Dog : Object {
    std::string speak() const { return name + " says woof"; }
    std::string name = "Rex";
    int age = Number;
};

constinit Selector<std::string()> speak{"speak"};

template <int Number>
std::string use(const char* const* names) {
    using T = Dog<Number>;
    defineClass<T>(*names).template method<&T::speak>(speak).template property<&T::age>("age");
    if constexpr (Number > 1) {
        use<Number - 1>(names + 1);
    }
    return send(make<T>(), speak);
}

template std::string use<CLASSES>(const char* const* names);
