#pragma once

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <new>
#include <string>

namespace miniobjc::runtime {

/// The symbol as C++ would write it, or unchanged if it is not a mangled name.
inline std::string demangled(const std::string& symbol) {
    constexpr int outOfMemory = -1;
    int status = 0;
    const std::unique_ptr<char, decltype(&std::free)> text(
        symbol.starts_with("_Z") ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, &status)
                                 : nullptr,
        &std::free);
    if (status == outOfMemory) {
        throw std::bad_alloc();  // Or a type would keep its mangled name for good.
    }
    return text != nullptr ? text.get() : symbol;
}

}  // namespace miniobjc::runtime
