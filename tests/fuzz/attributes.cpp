// Property attributes, as a compiler wrote them and as Apple's API hands them out.
#include <algorithm>
#include <memory>
#include <span>

#include "core/classes/property.hpp"
#include "fuzz.hpp"

using namespace miniobjc::runtime;

void fuzz(std::string_view input) {
    const std::string text(input.substr(0, input.find('\0')));
    objc_property property = makeProperty("fuzzed", text);
    unsigned count = 0;
    const std::unique_ptr<objc_property_attribute_t, decltype(&std::free)> list(
        property_copyAttributeList(&property, &count), &std::free);
    expect((count == 0) == (text.find_first_not_of(',') == std::string::npos),
           "only commas make no attribute");

    const std::span attributes(list.get(), count);
    for (const objc_property_attribute_t& attribute : attributes) {
        const auto first = std::find_if(
            attributes.begin(), attributes.end(),
            [&](const auto& each) { return std::string_view(each.name) == attribute.name; });
        char* value = property_copyAttributeValue(&property, attribute.name);
        expect(value != nullptr && std::string_view(value) == first->value,
               "a name finds the first attribute of that name");
        std::free(value);
    }

    // Quotes around a name may come or go, and an empty item leaves no trace.
    const auto essence = [](std::string all) {
        std::erase_if(all, [](char each) { return each == '"' || each == ','; });
        return all;
    };
    expect(essence(joinAttributes(list.get(), count)) == essence(text),
           "taking attributes apart and joining them loses nothing");
}
