// How an object dies. Run it with MINIOBJC_TRACE=stderr to see the runtime's steps between these
// lines.
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <vector>

#include <miniobjc/miniobjc.hpp>

using namespace miniobjc;

struct Pebble : Object {
    int weight = 0;
};

struct Collar {
    ~Collar() { std::puts("   ~Collar: a C++ member is destroyed"); }
};

struct Animal : Object {};

struct Dog : Animal {
    Collar collar;
};

struct Bone : Object {};

/// The positions are those of objc4-750 on x86-64.
void showIsa(const char* when, const Object& object) {
    std::uint64_t isa = 0;
    std::memcpy(&isa, static_cast<const void*>(&object), sizeof isa);
    const auto bit = [&](int position) { return static_cast<int>(isa >> position & 1); };
    std::printf("   isa %s: 0x%016" PRIx64 "\n", when, isa);
    std::printf("     nonpointer=%d has_assoc=%d has_cxx_dtor=%d weakly_referenced=%d\n", bit(0),
                bit(1), bit(2), bit(53));
    std::printf("     deallocating=%d has_sidetable_rc=%d extra_rc=%d\n", bit(54), bit(55),
                static_cast<int>(isa >> 56));
}

void plainObject() {
    std::puts("A plain object has nothing to clean up, and takes the fast path:");
    const Ref<Pebble> pebble = make<Pebble>();
    showIsa("when new", *pebble);
}

void objectWithEverything() {
    static constinit AssociationKey<Ref<Bone>> boneKey;
    std::puts("An object with everything goes through every step:");
    Ref<Dog> rex = make<Dog>();
    showIsa("when new", *rex);

    const Weak<Dog> weak = rex;
    boneKey.set(rex, make<Bone>());
    {
        const std::vector<Ref<Dog>> owners(256, rex);  // One more than extra_rc can count.
        showIsa("with 257 owners", *rex);
    }
    extendClass<Dog>().onDealloc([&](Dog& self) {
        std::printf("   Dog's dealloc: the weak reference is %s, the bone is %s\n",
                    weak.lock() ? "alive" : "empty already",
                    boneKey.get(self) ? "still there" : "gone");
        showIsa("in dealloc", self);
    });

    std::puts("   the last owner lets go");
    rex = nullptr;
}

int main() {
    defineClass<Pebble>("Pebble");
    defineClass<Animal>("Animal").onDealloc([](Animal&) { std::puts("   Animal's dealloc"); });
    defineClass<Dog, Animal>("Dog");
    defineClass<Bone>("Bone").onDealloc(
        [](Bone&) { std::puts("   Bone's dealloc: an associated value is released"); });
    plainObject();
    objectWithEverything();
}
