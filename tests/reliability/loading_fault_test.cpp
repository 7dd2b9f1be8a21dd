// Faults in blocks, scripts, modules and the loader. fault_test.cpp says what a scenario is.
#include <dlfcn.h>

#include <Block.h>
#include <miniobjc/script.hpp>

#include "modules/host.hpp"
#include "reliability/fault_injection.hpp"
#include "support/c_door.hpp"
#include "support/catch.hpp"
#include "support/cxx_door.hpp"

using namespace miniobjc;
using namespace test;

namespace {

/// As clang lays out a block that has captured a C++ value.
struct TextBlock {
    struct Descriptor {
        std::size_t reserved = 0;
        std::size_t size = sizeof(TextBlock);
        void (*copy)(TextBlock*, const TextBlock*) = [](TextBlock* to, const TextBlock* from) {
            userCode();
            new (&to->text) std::string(from->text);
        };
        void (*destroy)(TextBlock*) = [](TextBlock* block) { std::destroy_at(&block->text); };
    };

    void* isa = objc_getClass("__NSStackBlock__");
    int flags = 1 << 25;  // It has helpers.
    int reserved = 0;
    void (*invoke)() = nullptr;
    const Descriptor* descriptor = nullptr;
    std::string text = std::string(40, 'x');
};

Ref<Canvas> firstCanvas() {
    defineClass<Canvas>("Canvas").method(draw, [](Canvas&) { return "host"; });
    return make<Canvas>();
}

}  // namespace

TEST_CASE("copying a block survives every fault", "[faults]") {
    survivesEveryFault([] {
        const TextBlock::Descriptor descriptor;
        const TextBlock original{.descriptor = &descriptor};
        TextBlock* copy = nullptr;
        attempt([&] { copy = static_cast<TextBlock*>(_Block_copy(&original)); },
                [&] { return copy == nullptr; });
        expect(copy->text == original.text, "the copy has the capture");
        _Block_release(copy);
    });
}

TEST_CASE("defining and calling a script's method survives every fault", "[faults]") {
    survivesEveryFault(
        [] {
            const Ref<Canvas> canvas = firstCanvas();
            const auto body = [](const ScriptCall& call) {
                userCode();
                return unbox<std::string>(call.callSuper()) + std::string(40, '!');
            };
            attempt([&] { ScriptClass(classOf<Canvas>()).method("draw", body); },
                    [&] { return send(canvas, draw) == "host"; });
            attempt([&] { expect(send(canvas, draw).size() == 44, "the script wraps it once"); },
                    [&] { return countOf(canvas) == 1; });
        },
        "out of memory while loading");
}

TEST_CASE("unloading a module is refused whole, or else says why it cannot go on", "[faults]") {
    survivesEveryFault(
        [] {
            const Ref<Canvas> canvas = firstCanvas();
            Module module = Module::load(MODULE);
            send(canvas, Selector<void(std::string)>("first:"), "swizzle");
            static_cast<void>(module.blockers());  // This realizes the frameworks.
            attempt([&] { module.unload(); }, [&] { return send(canvas, draw) == "first(host)"; });
            expect(send(canvas, draw) == "host", "its swizzle has gone");
        },
        "out of memory while unloading a module");
}

TEST_CASE("Objective-C code is loaded whole, or the process ends and says why", "[faults]") {
    survivesEveryFault(
        [] {
            attempt(
                [] {
                    if (dlopen(OBJC_PLUGIN, RTLD_NOW) == nullptr) {
                        throw std::bad_alloc();
                    }
                },
                [] { return objc_getClass("Ash") == Nil; });
            expect(msg<bool>(objc_getClass("Ash"), "hasLoaded"), "its +load has run");
        },
        "out of memory while loading Objective-C code");
}
