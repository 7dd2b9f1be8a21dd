// A property is only a description, such as `T@"NSString",C,N,V_name`: a comma-separated list of
// attributes, each a one-letter name and a value. Accessors and ivars are added separately.
#pragma once

#include <forward_list>
#include <list>
#include <string>
#include <string_view>
#include <vector>

#include <objc/runtime.h>

struct objc_property {
    objc_property(std::string_view name, std::string attributes)
        : name(name), attributes{std::move(attributes)} {}

    std::string name;
    const void* origin = nullptr;  // An address in the library that added it at run time.
    /// The front one is current. Replaced ones stay, since a caller may still be reading one.
    /// Locking: Runtime.
    std::forward_list<std::string> attributes;
};

namespace miniobjc::runtime {

struct PropertyAttribute {
    std::string_view name;
    std::string_view value;
};

std::vector<PropertyAttribute> parseAttributes(std::string_view text);
/// Refuses an attribute that has no name.
std::string joinAttributes(const objc_property_attribute_t* attributes, unsigned int count);

std::string capitalized(std::string name);
/// "setAge:" for "age".
std::string setterName(std::string_view property);

objc_property_t findProperty(std::list<objc_property>& properties, std::string_view name) noexcept;
/// Searches ancestors too. Locking: the caller holds Runtime.
objc_property_t findProperty(Class cls, std::string_view name) noexcept;

}  // namespace miniobjc::runtime
