// A program that links only miniobjc-core, for core_host_test.py. It is optimised, so that the
// lines of its events are those of inlined calls.
#include <cstdio>
#include <fstream>
#include <string>

#include <objc/objc-arc.h>
#include <miniobjc/core.hpp>

namespace kennel {

struct Dog : miniobjc::Object {};

[[gnu::noinline]] void live(const std::string& mode) {
    miniobjc::Ref<Dog> dog = miniobjc::make<Dog>();  // The first dog.
    const auto another = [&]() __attribute__((noinline)) {
        dog = miniobjc::make<Dog>();  // The second dog.
        std::puts("two dogs");
    };
    id first = reinterpret_cast<id>(dog.get());
    another();
    if (mode == "leak") {
        objc_retain(reinterpret_cast<id>(dog.get()));
    } else if (mode == "dangle") {
        objc_retain(first);
    }
}

}  // namespace kennel

int main(int argc, char** argv) {
    const std::string mode = argc > 1 ? argv[1] : "";
    miniobjc::defineClass<kennel::Dog>("Dog");
    kennel::live(mode);
    std::ifstream maps("/proc/self/maps");
    for (std::string line; mode == "maps" && std::getline(maps, line);) {
        std::puts(line.c_str());
    }
}
