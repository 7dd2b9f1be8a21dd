// The identity, name and encoding of C++ types. <miniobjc/detail/type_info.hpp> is the other half.
#pragma once

#include <string>

#include <miniobjc/detail/type_info.hpp>

namespace miniobjc::runtime {

struct CxxType : detail::TypeRecord {
    std::string mangledName;
    std::string name;       // As a person would write it: std::string.
    std::string shortName;  // As clang's encodings do: basic_string<char, ...>.
};

inline CxxType& cxxTypeOf(detail::TypeName& name) {
    return static_cast<CxxType&>(detail::recordOf(name));
}

/// C++ cannot list a struct's fields, so a struct is encoded by its name alone: {Point}. The
/// exceptions are NSRange, CGPoint, CGSize and CGRect.
std::string encodingOf(const detail::TypeInfo& type);

}  // namespace miniobjc::runtime
