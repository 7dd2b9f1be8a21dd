// What the libFuzzer targets share. A target defines `fuzz`, which must survive any bytes.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include <miniobjc/error.hpp>

void fuzz(std::string_view input);

// NOLINTNEXTLINE(misc-definitions-in-headers): each target is one file.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    fuzz({reinterpret_cast<const char*>(bytes), size});
    return 0;
}

/// Aborts if a promise is broken, which makes libFuzzer save the input.
inline void expect(bool isKept, const char* promise) {
    if (!isKept) {
        std::fprintf(stderr, "broken promise: %s\n", promise);
        std::abort();
    }
}

/// Whether `action` gets through. It may be refused, but only by an Error of that kind.
template <class Action>
bool accepts(miniobjc::ErrorKind kind, const Action& action) {
    try {
        action();
        return true;
    } catch (const miniobjc::Error& error) {
        expect(error.kind() == kind, error.what());
        return false;
    }
}
