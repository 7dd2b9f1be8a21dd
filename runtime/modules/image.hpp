// What the dynamic loader knows about the libraries of the process.
#pragma once

#include <link.h>

#include <optional>
#include <string>
#include <vector>

#include "core/base/address_range.hpp"

namespace miniobjc::runtime {

struct Image {
    std::string path;  // Empty for the executable.
    AddressRange range;
    std::uintptr_t bias = 0;
    const ElfW(Dyn) * dynamic = nullptr;
};

std::vector<Image> loadedImages();
std::optional<AddressRange> findImage(std::string_view path) noexcept;

/// Why dlclose would leave the library mapped, as far as that can be known beforehand.
std::vector<std::string> reasonsToStayMapped(std::string_view path, void* handle);

}  // namespace miniobjc::runtime
