// What the test host and its plugins share.
#pragma once

#include <string>
#include <vector>

#include <miniobjc/miniobjc.hpp>

struct Pen {
    int width = 1;
    std::vector<int> dashes;
};

struct Canvas : miniobjc::Object {
    int zoom = 1;
    std::vector<short> marks;  // Only a plugin makes it a property.
    Pen pen;                   // And only a plugin defines this.
    // Things that a plugin can leave with the host.
    miniobjc::Observation kept;
    miniobjc::Ref<miniobjc::Object> gift;
};

struct SubCanvas : Canvas {};

// Hidden, or g++ would make them unique symbols and so pin the plugin.
MINIOBJC_HIDDEN inline constinit miniobjc::Selector<std::string()> draw{"draw"};
