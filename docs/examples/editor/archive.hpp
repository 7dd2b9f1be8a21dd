// A scene as JSON and back, by reflection alone. Saving, copying and undoing are all made of this.
#pragma once

#include <nlohmann/json.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <miniobjc/miniobjc.hpp>

using Json = nlohmann::ordered_json;
using Scene = std::map<std::string, miniobjc::Ref<miniobjc::Object>>;

/// Prints an error and counts it. The runtime's errors come here too.
void complain(const std::string& message);
int complaints();

struct Archive {
    /// {"shapes": {NAME: INDEX}, "objects": [{"class": NAME, "properties": {...}}]}. A reference is
    /// an index, so shared objects stay shared. One that is only pointed at weakly is null.
    Json json;
    std::vector<miniobjc::Weak<miniobjc::Object>> originals = {};
};

/// It leaves out properties that are read-only or "transient".
Archive archive(const Scene& scene);

enum class Objects { New, Originals };

/// Nothing after an error. Whatever is made must be a kind of `root`.
std::optional<Scene> restore(const Archive& archive, Objects objects, miniobjc::ClassHandle root);

/// A number, a string or a bool as its box, and anything else as nil.
miniobjc::Ref<miniobjc::Object> boxScalar(const Json& json);
