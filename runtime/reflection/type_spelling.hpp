// Types spelt as in a declaration.
#pragma once

#include <string>
#include <string_view>

#include <miniobjc/detail/type_info.hpp>

namespace miniobjc::runtime {

/// "std::vector<int>", without the allocator and its like.
std::string spell(const detail::TypeInfo& type);
/// `encoding` is one well-formed type.
std::string spell(std::string_view encoding);

/// `Dog<Pet>` for `@"Dog<Pet>"`, and nothing for a bare `@`.
std::string_view quotedPart(std::string_view encoding) noexcept;

}  // namespace miniobjc::runtime
