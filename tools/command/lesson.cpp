// The lessons are ordinary programs, from docs/lessons. This finds one by its name.
#include <array>

#include "core/base/spelling.hpp"
#include "failure.hpp"
#include "toolchain.hpp"
#include "trace.hpp"

namespace miniobjc::command {
namespace {

struct Lesson {
    std::string_view name;
    std::string_view title;
};

/// In the order of teaching.
constexpr auto lessons = std::to_array<Lesson>({
    {"objects", "Objects, classes and metaclasses"},
    {"cache", "Sends and the method cache"},
    {"forwarding", "Messages that have no method"},
    {"counts", "The isa word and the retain count"},
    {"tagged", "Tagged pointers"},
    {"categories", "Categories and associated objects"},
    {"weak", "Weak references and autorelease pools"},
    {"teardown", "How an object dies"},
    {"swizzling", "Swizzling"},
    {"kvo", "Key-value observing"},
});

Path programOf(const std::string& name) {
    runtime::NearestWord nearest(name);
    for (const Lesson& lesson : lessons) {
        nearest.consider(lesson.name);
    }
    if (nearest.word() != name) {
        fail("there is no lesson '{}'. The nearest is '{}'; `miniobjc lesson` lists them all", name,
             nearest.word());
    }
    return findLessons() / (name + ".m");
}

}  // namespace

void listLessons() {
    for (const Lesson& lesson : lessons) {
        fmt::print("{:12}{}\n", lesson.name, lesson.title);
    }
    fmt::print("\nRun one with `miniobjc lesson NAME`. The programs are in {}\n",
               findLessons().string());
}

void runLesson(const std::string& name, const std::string& output) {
    TraceOptions options;
    options.run.build.files = {programOf(name)};
    options.output = output;
    if (output.empty()) {
        run(options.run, {});
    } else {
        trace(options, {});
    }
}

}  // namespace miniobjc::command
