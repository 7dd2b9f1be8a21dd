// A category can add methods to a class, but no ivars: its instances already have their size. So
// where does a category's property keep its value? Three attempts.
#include <cstdio>
#include <string>

#include <objc/runtime.h>
#include <miniobjc/miniobjc.hpp>

using namespace miniobjc;

struct Person : Object {};

constinit Selector<int()> weight{"weight"};
constinit Selector<void(int)> setWeight{"setWeight:"};

void weighTwoPersons(const char* heading) {
    std::puts(heading);
    const Ref<Person> ann = make<Person>();
    const Ref<Person> bob = make<Person>();
    try {
        send(ann, setWeight, 60);
        send(bob, setWeight, 80);
        std::printf("   Ann weighs %d, Bob weighs %d\n", send(ann, weight), send(bob, weight));
    } catch (const Error& error) {
        std::printf("   %s\n", error.what());
    }
}

void tryThreePlaces() {
    const objc_property_attribute_t isAnInt{"T", "i"};
    class_addProperty(classOf<Person>().get(), "weight", &isAnInt, 1);
    weighTwoPersons("1. Declared, with no accessors:");

    static int globalWeight = 0;
    extendClass<Person>("GlobalWeight")
        .method(weight, [](Person&) { return globalWeight; })
        .method(setWeight, [](Person&, int value) { globalWeight = value; });
    weighTwoPersons("2. Kept in a global, which all persons share:");

    static constinit AssociationKey<int> weightKey;
    extendClass<Person>("AssociatedWeight")  // A later category shadows an earlier one.
        .method(weight, [](Person& self) { return weightKey.get(self).value_or(0); })
        .method(setWeight, [](Person& self, int value) { weightKey.set(self, value); });
    weighTwoPersons("3. Kept as an association, so that each has its own:");
}

// The same trick gets a value past a class that has no room for it. A Button tells its target only
// which button was clicked, so the value travels on the button.
struct Button : Object {
    void click() { send(target.lock(), action, this); }

    Weak<Object> target;
    Selector<void(Button*)> action{"clicked:"};
};

struct Controller : Object {};

void carryValueToHandler() {
    static constinit AssociationKey<std::string> messageKey;
    static constinit Selector<void(Button*)> showMessage{"showMessage:"};
    defineClass<Button>("Button");
    defineClass<Controller>("Controller").method(showMessage, [](Controller&, Button* sender) {
        std::printf("   the handler got \"%s\"\n", messageKey.get(sender).value_or("").c_str());
    });

    std::puts("4. Target and action, with a copied value on the button:");
    const Ref<Controller> controller = make<Controller>();
    const Ref<Button> button = make<Button>();
    button->target = controller;
    button->action = showMessage;

    std::string message = "hello";
    messageKey.set(button, message);
    message = "changed later";
    std::printf("   the original is now \"%s\"\n", message.c_str());
    button->click();
}

int main() {
    defineClass<Person>("Person");
    tryThreePlaces();
    carryValueToHandler();
}
