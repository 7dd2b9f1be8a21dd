// Apple's property lists, in the old form of project.pbxproj and in the XML of Info.plist.
#pragma once

#include <map>
#include <string_view>

#include "process.hpp"

namespace miniobjc::command {

/// A string, an array or a dictionary.
struct PropertyList {
    std::string text;
    std::vector<PropertyList> items;
    std::map<std::string, std::size_t, std::less<>> keys;  ///< Where in `items` each value is.

    /// An empty list if there is no such key.
    const PropertyList& operator[](std::string_view key) const;
};

PropertyList readPropertyList(const Path& file);

}  // namespace miniobjc::command
