// A property is only a description, such as `T@"NSString",C,N,V_name`: a comma-separated list of
// attributes, each a one-letter name and a value. Accessors and ivars are added separately.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <objc/runtime.h>
#include <miniobjc/detail/visibility.hpp>

#include "core/base/list_array.hpp"

/// objc4's property_t. Both strings last for ever, since a caller may still be reading one that has
/// been replaced. Locking: Runtime.
struct objc_property {
    const char* name;
    const char* attributes;
};

namespace miniobjc::runtime {

using property_array_t = list_array_tt<objc_property>;

objc_property makeProperty(std::string_view name, std::string_view attributes);

struct PropertyAttribute {
    std::string_view name;
    std::string_view value;
};

MINIOBJC_EXPORT std::vector<PropertyAttribute> parseAttributes(std::string_view text);
MINIOBJC_EXPORT std::optional<std::string_view> findAttribute(std::string_view text,
                                                              std::string_view name);
/// Refuses an attribute that has no name.
std::string joinAttributes(const objc_property_attribute_t* attributes, unsigned int count);

MINIOBJC_EXPORT std::string capitalized(std::string name);
/// "setAge:" for "age".
MINIOBJC_EXPORT std::string setterName(std::string_view property);

template <class Properties>
objc_property_t findPropertyIn(Properties& properties, std::string_view name) noexcept {
    const auto found = std::find_if(properties.begin(), properties.end(),
                                    [&](const objc_property& each) { return each.name == name; });
    return found != properties.end() ? &*found : nullptr;
}

/// Searches ancestors too. Locking: the caller holds Runtime.
MINIOBJC_EXPORT objc_property_t findProperty(Class cls, std::string_view name) noexcept;

}  // namespace miniobjc::runtime
