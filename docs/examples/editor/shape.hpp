// All that the editor shares with its plugins. They link to miniobjc, but not to the editor.
#pragma once

#include <string>
#include <vector>

#include <miniobjc/miniobjc.hpp>

enum class Fill { None, Solid, Hatched };

struct Vec2 {
    double x = 0;
    double y = 0;
};

/// Metadata: what the editor lets one type for a number.
struct Range {
    double least;
    double most;
};

struct Shape : miniobjc::Object {
    std::string title = "untitled";
    Vec2 position;
    Fill fill = Fill::None;
    std::vector<miniobjc::Ref<Shape>> children;
    miniobjc::Weak<Shape> anchor;
    bool isHighlighted = false;
};

inline constinit miniobjc::Selector<std::string()> draw{"draw"};
