// What tools/header-cost compares with: the same dog, from the standard library.
#include <functional>
#include <memory>
#include <string>
#include <vector>

struct Dog {
    std::string speak() const { return name + " says woof"; }
    std::string name = "Rex";
    int age = 1;
};

std::string use() {
    std::vector<std::function<std::string(Dog&)>> methods;
    methods.emplace_back([](Dog& self) { return self.speak(); });
    return methods.front()(*std::make_shared<Dog>());
}
