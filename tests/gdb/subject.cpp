// What gdb_test.py looks at. A comment after a variable is what gdb must print for it.
#include <objc/objc-internal.h>
#include <objc/runtime.h>
#include <miniobjc/miniobjc.hpp>

using namespace miniobjc;

extern "C" void stopInObjectiveC();

struct Animal : Object {};
struct Dog : Animal {};

namespace {

Weak<Object> weakToMayfly;

struct Mayfly : Object {
    ~Mayfly() { stopInObjectiveC(); }
};

constinit Selector<void(int)> setAge{"setAge:"};
constinit AssociationKey<int> fleas;

template <class Pointer>
Pointer forged(std::uintptr_t bits) {
    return reinterpret_cast<Pointer>(bits);
}

}  // namespace

int main() {
    defineClass<Animal>("Animal");
    defineClass<Dog, Animal>("Dog");
    defineClass<Mayfly>("Mayfly");
    Class chinese = objc_allocateClassPair(objc_getClass("NSObject"), "狗", 0);  // class 狗
    class_requireRawIsa_np(chinese);
    objc_registerClassPair(chinese);
    _objc_registerTaggedPointerClass(100, objc_getClass("Animal"));

    Ref<Animal> rex = make<Dog>();  // Ref to <Dog 0x..., count 2>
    Ref<Animal> sameRex = rex;
    Animal* pointer = rex.get();  // <Dog 0x..., count 2>
    Ref<Dog> nobody;              // Ref to nil
    Ref<Dog> fido = make<Dog>();
    fleas.set(fido, 3);
    Weak<Dog> weak = fido;            // Weak to <Dog 0x..., count 1, has_assoc, weakly_referenced>
    Weak<Dog> expired = make<Dog>();  // Weak to nil
    id raw = class_createInstance(chinese, 0);  // <狗 0x..., raw isa>

    Class meta = objc_getMetaClass("Dog");                  // metaclass Dog
    Class noClass = Nil;                                    // Nil
    id classAsObject = reinterpret_cast<id>(chinese);       // class 狗
    ClassHandle handle(chinese);                            // class 狗
    SEL selector = sel_registerName("eat:with:");           // @selector(eat:with:)
    SEL noSelector = nullptr;                               // NULL
    auto typed = setAge;                                    // @selector(setAge:)
    id extended = id(_objc_makeTaggedPointer(100, 0xabc));  // <Animal tagged, payload 0xabc>
    id unregistered = id(_objc_makeTaggedPointer(5, 1));    // <not an object: 0x...>
    id unmapped = forged<id>(0x10);                         // <not an object: 0x10>
    id huge = forged<id>(0xfffffffffffffff0);               // <not an object: 0x...>
    alignas(8) const char words[] = "at an odd address, this would be a tagged pointer";
    id text = forged<id>(std::uintptr_t(words));               // <not an object: 0x...>
    Class instanceAsClass = reinterpret_cast<Class>(pointer);  // <not a class: 0x...>
    SEL wildSelector = forged<SEL>(0x10);                      // <not a selector: 0x10>

    Ref<Mayfly> mayfly = make<Mayfly>();
    weakToMayfly = mayfly;
    Mayfly* dying = mayfly.get();  // <Mayfly 0x..., deallocating, weakly_referenced>
    mayfly = nullptr;
}
