#include "modules/backtrace.hpp"

#include <dlfcn.h>

#include <fmt/format.h>

#include <array>

#include "core/base/demangle.hpp"
#include "core/classes/registry.hpp"
#include "core/messaging/send_errors.hpp"

namespace miniobjc::runtime {
namespace {

std::string (*compiledMethodAt)(const void* function) = nullptr;

/// The runtime knows every method's address, so this works in a stripped program too. Classes may
/// share a function, and the oldest is taken. One that serves two selectors has no name.
std::string methodAt(const void* function) {
    const std::lock_guard guard(runtimeLock);
    if (std::string name = compiledMethodAt ? compiledMethodAt(function) : ""; !name.empty()) {
        return name;
    }
    const objc_method* found = nullptr;
    for (Class cls : allClasses()) {
        for (const objc_method& method : cls->data()->methods) {
            if (reinterpret_cast<const void*>(method.imp.load()) != function) {
                continue;
            }
            if (found != nullptr && found->name() != method.name()) {
                return {};
            }
            found = found != nullptr ? found : &method;
        }
    }
    return found != nullptr ? methodName(found->owner, found->name()) : "";
}

}  // namespace

void nameCompiledMethodsWith(std::string (*namer)(const void* function)) {
    const std::lock_guard guard(runtimeLock);
    compiledMethodAt = namer;
}

bool isRunningCodeIn(AddressRange range) noexcept {
    bool isFound = false;
    forEachFrame([&](const Frame& frame) {
        isFound = range.contains(reinterpret_cast<void*>(frame.returnAddress));
        return !isFound;
    });
    return isFound;
}

Backtrace captureBacktrace() {
    std::array<void*, 128> frames;
    std::size_t count = 0;
    forEachFrame([&](const Frame& frame) {
        frames[count++] = reinterpret_cast<void*>(frame.returnAddress);
        return count < frames.size();
    });
    return Backtrace(frames.begin(), frames.begin() + count);  // Braces would make a list of two.
}

std::string describe(const Backtrace& frames) {
    std::string text;
    int number = 0;
    for (void* frame : frames) {
        char* address = static_cast<char*>(frame);
        Dl_info info{};
        dladdr(address - 1, &info);  // A return address may be just past the end of its function.
        std::string_view image = info.dli_fname != nullptr ? info.dli_fname : "???";
        image.remove_prefix(image.rfind('/') + 1);

        const void* start = _Unwind_FindEnclosingFunction(address);
        std::string name = methodAt(start);
        if (name.empty()) {
            const std::string_view symbol = info.dli_sname != nullptr ? info.dli_sname : "";
            if (symbol == "__cxa_throw") {  // The frames so far only report the exception.
                text.clear();
                number = 0;
            }
            if (symbol == "__cxa_throw" || (image.starts_with("libminiobjc") &&
                                            (symbol.empty() || symbol.starts_with("_Z")))) {
                continue;
            }
            name = info.dli_sname != nullptr ? demangled(info.dli_sname) : std::string(image);
            start = info.dli_sname != nullptr ? info.dli_saddr : info.dli_fbase;
        }
        text += fmt::format(
            "\t{:<3} {:<27} {:#018x} {} + {}\n", number++, image,
            reinterpret_cast<std::uintptr_t>(address), name,
            reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start));
    }
    return text;
}

}  // namespace miniobjc::runtime
