#include "archive.hpp"

#include <cmath>
#include <cstdint>
#include <deque>

#include <miniobjc/reflection.hpp>

using namespace miniobjc;

namespace {

bool isSaved(const PropertyDescription& property) {
    return !property.isReadOnly && !property.metadata.has("transient");
}

bool isSaved(const FieldDescription& field) {
    return !field.isReadOnly && !field.metadata.has("transient");
}

/// These are written as [key, value] pairs. A variant's key says which alternative it holds.
bool hasKeys(const Type& type) {
    return type.kind() == TypeKind::Map || type.kind() == TypeKind::Variant;
}

Type typeOfKey(const Type& type) {
    return type.kind() == TypeKind::Map ? type.partTypes().front() : typeOf<std::size_t>();
}

class Writer {
public:
    Archive write(const Scene& scene) {
        Json shapes = Json::object();
        for (const auto& [name, shape] : scene) {
            shapes[name] = refer(shape, true);
        }
        for (; !waiting_.empty(); waiting_.pop_front()) {
            Json written = writeObject(waiting_.front());
            objects_[indexes_[waiting_.front()]] = std::move(written);
        }
        return {{{"shapes", shapes}, {"objects", objects_}}, originals_};
    }

private:
    std::size_t refer(const Ref<Object>& object, bool isStrong) {
        const auto [entry, isNew] = indexes_.emplace(object, objects_.size());
        if (isNew) {
            objects_.push_back(nullptr);
            originals_.emplace_back(object);
        }
        if (isStrong && objects_[entry->second].is_null()) {
            objects_[entry->second] = Json::object();
            waiting_.push_back(object);
        }
        return entry->second;
    }

    Json writeObject(const Ref<Object>& object) {
        const ClassHandle cls = visibleClass(classOf(object));
        Json values = Json::object();
        for (const PropertyDescription& property : propertiesOf(cls)) {
            if (isSaved(property)) {
                values[property.name] =
                    write(property.valueType, valueForKey(object, property.name));
            }
        }
        return {{"class", cls.name()}, {"properties", values}};
    }

    Json write(const Type& type, const Ref<Object>& value) {
        switch (type.kind()) {
            case TypeKind::Bool:
                return unbox<bool>(value);
            case TypeKind::Enum:
                if (!type.enumerators().empty()) {
                    return description(value);
                }
                [[fallthrough]];
            case TypeKind::Integer:
                return Json::parse(description(value), nullptr, false);
            case TypeKind::Real: {
                const auto number = unbox<double>(value);  // JSON has no infinity.
                return std::isfinite(number) ? Json(number) : Json(std::to_string(number));
            }
            case TypeKind::Text:
                return String(unbox<std::string>(value)).str();  // It must be UTF-8.
            case TypeKind::Object:
                return value ? Json(refer(value, type.isStrong())) : Json();
            case TypeKind::Opaque:
                complain("a " + type.name() + " cannot be saved");
                return {};
            default:
                return writeParts(type, partsOf(value));
        }
    }

    Json writeParts(const Type& type, const std::vector<Part>& parts) {
        const std::vector<FieldDescription> fields = type.fields();
        Json all = type.kind() == TypeKind::Struct ? Json::object() : Json::array();
        for (std::size_t index = 0; index < parts.size(); ++index) {
            const Part& part = parts[index];
            if (hasKeys(type)) {
                all.push_back(
                    Json::array({write(typeOfKey(type), part.key), write(part.type, part.value)}));
            } else if (all.is_array()) {
                all.push_back(write(part.type, part.value));
            } else if (isSaved(fields[index])) {
                all[fields[index].name] = write(part.type, part.value);
            }
        }
        return all;
    }

    Json objects_ = Json::array();
    std::vector<Weak<Object>> originals_;
    std::map<Ref<Object>, std::size_t> indexes_;
    std::deque<Ref<Object>> waiting_;
};

/// Null unless `json` is an object that has the key.
const Json& member(const Json& json, const char* key) {
    static const Json none;
    return json.contains(key) ? json[key] : none;
}

/// A file may have been edited, so it trusts nothing, and stops at the first error.
class Reader {
public:
    std::optional<Scene> read(const Archive& archive, Objects which, ClassHandle root) {
        const Json& shapes = member(archive.json, "shapes");
        const Json& objects = member(archive.json, "objects");
        require(shapes.is_object() && objects.is_array(), "this is not a scene");
        for (std::size_t index = 0; isGoing() && index < objects.size(); ++index) {
            const bool isKept = which == Objects::Originals || objects[index].is_null();
            const Ref<Object> original = isKept && index < archive.originals.size()
                                             ? archive.originals[index].lock()
                                             : nullptr;
            objects_.push_back(original || objects[index].is_null() ? original
                                                                    : create(objects[index], root));
        }
        for (std::size_t index = 0; isGoing() && index < objects.size(); ++index) {
            if (!objects[index].is_null()) {
                fill(objects_[index], member(objects[index], "properties"));
            }
        }
        Scene scene;
        for (const auto& [name, index] : shapes.items()) {
            scene[name] = isGoing() ? objectAt(index) : nullptr;
            require(scene[name] != nullptr, "the shape " + name + " has no object");
        }
        return isGoing() ? std::optional(scene) : std::nullopt;
    }

private:
    bool isGoing() const { return complaints() == formerComplaints_; }

    bool require(bool condition, const std::string& message) const {
        if (!condition && isGoing()) {
            complain(message);
        }
        return isGoing();
    }

    Ref<Object> create(const Json& object, ClassHandle root) const {
        const Json& name = member(object, "class");
        const ClassHandle cls = name.is_string() ? classNamed(name.get<std::string>()) : nullptr;
        return require(cls && cls.isSubclassOf(root),
                       "there is no kind of shape called " + name.dump())
                   ? cls.make()
                   : nullptr;
    }

    Ref<Object> objectAt(const Json& index) const {
        const bool isIndex =
            index.is_number_unsigned() && index.get<std::size_t>() < objects_.size();
        return require(isIndex, "a reference leads to no object")
                   ? objects_[index.get<std::size_t>()]
                   : nullptr;
    }

    /// Calls `use(name, box)` for each of `values`, which `declared` must have.
    template <class Declared, class Use>
    void readNamed(const std::vector<Declared>& declared, const Json& values, const Use& use) {
        require(values.is_object(), "expected values with names");
        for (const auto& [name, json] : values.items()) {
            const auto found = std::ranges::find(declared, name, &Declared::name);
            if (require(found != declared.end(), "there is no property or field " + name)) {
                const Ref<Object> value = read(found->valueType, json);
                if (isGoing()) {
                    use(name, value);
                }
            }
        }
    }

    void fill(const Ref<Object>& object, const Json& values) {
        readNamed(propertiesOf(classOf(object)), values,
                  [&](const std::string& name, const Ref<Object>& value) {
                      setValueForKey(object, name, value);
                  });
    }

    Ref<Object> read(const Type& type, const Json& json) {
        if (type.kind() == TypeKind::Object) {
            return json.is_null() ? nullptr : objectAt(json);
        }
        if (type.kind() == TypeKind::Real &&
            (json == "inf" || json == "-inf" || json == "nan" || json == "-nan")) {
            return box(std::stod(json.get<std::string>()));
        }
        if (type.kind() < TypeKind::Struct) {
            return type.convert(boxScalar(json));
        }
        std::vector<Part> parts;
        if (type.kind() == TypeKind::Struct) {
            readNamed(type.fields(), json, [&](const std::string& name, const Ref<Object>& value) {
                parts.push_back({box(name), value});
            });
        } else if (require(json.is_array(), "expected a list for a " + type.name())) {
            for (std::size_t index = 0; isGoing() && index < json.size(); ++index) {
                parts.push_back(readPart(type, json[index], index));
            }
        }
        return isGoing() ? type.make(parts) : nullptr;
    }

    Part readPart(const Type& type, const Json& json, std::size_t index) {
        if (hasKeys(type) &&
            !require(json.is_array() && json.size() == 2, "expected [key, value]")) {
            return {};
        }
        const Ref<Object> key = hasKeys(type) ? read(typeOfKey(type), json[0]) : nullptr;
        const std::vector<Type> types = type.partTypes();
        const std::size_t place = type.kind() == TypeKind::Tuple ? index
                                  : type.kind() == TypeKind::Variant
                                      ? Number::from(key).as<std::size_t>()
                                      : types.size() - 1;
        return require(place < types.size(), "a " + type.name() + " has no such part")
                   ? Part{key, read(types[place], hasKeys(type) ? json[1] : json)}
                   : Part{};
    }

    int formerComplaints_ = complaints();
    std::vector<Ref<Object>> objects_;
};

}  // namespace

Archive archive(const Scene& scene) {
    return Writer().write(scene);
}

std::optional<Scene> restore(const Archive& archive, Objects objects, ClassHandle root) {
    return Reader().read(archive, objects, root);
}

Ref<Object> boxScalar(const Json& json) {
    return json.is_boolean()           ? box(json.get<bool>())
           : json.is_number_unsigned() ? box(json.get<std::uint64_t>())
           : json.is_number_integer()  ? box(json.get<std::int64_t>())
           : json.is_number()          ? box(json.get<double>())
           : json.is_string()          ? box(json.get<std::string>())
                                       : nullptr;
}
