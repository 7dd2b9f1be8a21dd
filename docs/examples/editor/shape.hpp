// All that the editor shares with its plugins. They link to miniobjc, but not to the editor.
#pragma once

#include <string>

#include <miniobjc/miniobjc.hpp>

struct Shape : miniobjc::Object {
    std::string title = "untitled";
};

inline constinit miniobjc::Selector<std::string()> draw{"draw"};
