// Shorthand for tests of the C++ API.
#pragma once

#include <string>
#include <utility>

#include <objc/objc-internal.h>
#include <miniobjc/miniobjc.hpp>

#include "support/checks.hpp"

namespace test {

template <class T>
std::uintptr_t countOf(const T& object) {
    return _objc_rootRetainCount(miniobjc::toId(object));
}

/// A member that logs its name when it is destroyed.
struct Witness {
    Witness(std::string name, Log& log) : name(std::move(name)), log(&log) {}
    Witness(Witness&& other) noexcept
        : name(std::move(other.name)), log(std::exchange(other.log, nullptr)) {}
    ~Witness() {
        if (log != nullptr) {
            log->push_back(name);
        }
    }

    std::string name;
    Log* log;
};

/// An object that does the same.
struct Probe : miniobjc::Object {
    Probe(std::string name, Log& log) : witness(std::move(name), log) {}

    Witness witness;
};

inline miniobjc::Ref<Probe> makeProbe(std::string name, Log& log) {
    [[maybe_unused]] static const miniobjc::ClassHandle cls = miniobjc::defineClass<Probe>("Probe");
    return miniobjc::make<Probe>(std::move(name), log);
}

}  // namespace test
