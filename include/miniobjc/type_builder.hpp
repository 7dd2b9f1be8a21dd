// Telling the runtime what C++ cannot: the names of an enum's values, and a struct's fields.
// <miniobjc/reflection.hpp> includes this.
//
// A definition may come before or after the properties of its type, and lasts as long as the
// library that made it.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <miniobjc/detail/accessor_pair.hpp>
#include <miniobjc/type.hpp>

namespace miniobjc {

namespace detail {

struct EnumeratorInfo {
    std::uint64_t bits;  // The value, extended by its sign.
    std::string_view name;
};

struct StructFieldInfo {
    std::string_view name;
    const TypeInfo* type;
    bool isStored;  // Else `read` runs a user's getter.
    void (*read)(const void* whole, PartVisitor visit);
    void (*write)(void* whole, void* part);  // It may move from `part`. Null if read-only.
    Note* notes = nullptr;                   // The runtime takes them over.
};

/// These two give false after an error.
MINIOBJC_EXPORT bool defineEnum(const TypeInfo& type, std::string_view name,
                                std::span<const EnumeratorInfo> enumerators);
MINIOBJC_EXPORT bool defineStruct(const TypeInfo& type, std::string_view name);
MINIOBJC_EXPORT void defineField(const TypeInfo& whole, const StructFieldInfo& field);

template <class T, auto Member>
struct MINIOBJC_HIDDEN StoredField {
    using Declared = std::remove_reference_t<decltype(std::declval<T&>().*Member)>;
    using Value = std::remove_const_t<Declared>;
    static_assert(!std::is_array_v<Value>, "field: a C array cannot be copied; use std::array");
    static constexpr bool isStored = true;
    static constexpr bool hasSetter = std::is_move_assignable_v<Declared> && !IsTextView<Value>;

    static void read(const void* whole, PartVisitor visit) { visit(0, valueAt<T>(whole).*Member); }
    static void write(void* whole, void* part) {
        static_cast<T*>(whole)->*Member = std::move(*static_cast<Value*>(part));
    }
};

template <class T, class Getter, class Setter>
struct MINIOBJC_HIDDEN ComputedField {
    static_assert(Takes<Getter, const T&>, "field: a struct's getter must be const");
    using Access = Pair<T, Getter, Setter>;
    using Value = typename Access::Value;
    static constexpr bool isStored = false;
    static constexpr bool hasSetter = Access::hasSetter;

    static void read(const void* whole, PartVisitor visit) {
        Getter get;
        visit(0, Access::read(get, const_cast<T&>(valueAt<T>(whole))));
    }
    static void write(void* whole, void* part) {
        Setter set;
        Access::write(set, *static_cast<T*>(whole), std::move(*static_cast<Value*>(part)));
    }
};

}  // namespace detail

/// From now on a T is described by its name, can be set from it, and cannot be set to a value that
/// has none. A value may have several names; the first is the one shown.
template <class T>
Type defineEnum(std::string_view name,
                std::initializer_list<std::pair<T, std::string_view>> enumerators) {
    static_assert(std::is_enum_v<T> && sizeof(T) <= 8, "defineEnum<T>: T must be an enum");
    std::vector<detail::EnumeratorInfo> infos;
    for (const auto& [value, valueName] : enumerators) {
        infos.push_back({static_cast<std::uint64_t>(value), valueName});
    }
    return detail::defineEnum(detail::reflectedTypeInfo<T>, name, infos) ? typeOf<T>() : Type();
}

/// Whatever follows a field's name is its Metadata.
template <class T>
class StructBuilder {
public:
    explicit StructBuilder(bool isDefined) noexcept : isDefined_(isDefined) {}

    /// A data member, or a getter alone, which makes the field read-only.
    template <auto Member, class... Notes>
    StructBuilder field(std::string_view name, Notes... notes) const {
        if constexpr (std::is_member_object_pointer_v<decltype(Member)>) {
            return add<detail::StoredField<T, Member>>(name, std::move(notes)...);
        } else {
            return add<detail::ComputedField<T, detail::Constant<Member>, detail::NoSetter>>(
                name, std::move(notes)...);
        }
    }

    template <auto Getter, auto Setter, class... Notes>
    StructBuilder field(std::string_view name, Notes... notes) const {
        using Field =
            detail::ComputedField<T, detail::CallableOf<Getter>, detail::Constant<Setter>>;
        return add<Field>(name, std::move(notes)...);
    }

private:
    template <class Field, class... Notes>
    StructBuilder add(std::string_view name, Notes... notes) const {
        detail::StructFieldInfo info{name, &detail::reflectedTypeInfo<typename Field::Value>,
                                     Field::isStored, &Field::read, nullptr};
        if constexpr (Field::hasSetter) {
            info.write = &Field::write;
        }
        if (isDefined_) {
            info.notes = detail::Notes(std::move(notes)...).release();
            detail::defineField(detail::reflectedTypeInfo<T>, info);
        }
        return *this;
    }

    bool isDefined_;
};

/// Its fields become keys: "position.x". Members that are not listed are kept through every edit.
template <class T>
StructBuilder<T> defineStruct(std::string_view name) {
    static_assert(!detail::ObjectType<T>, "defineStruct<T>: T is an Object, so use defineClass");
    static_assert(std::is_class_v<T> && std::is_copy_constructible_v<T>,
                  "defineStruct<T>: T must be a struct or a class that can be copied");
    return StructBuilder<T>(detail::defineStruct(detail::reflectedTypeInfo<T>, name));
}

}  // namespace miniobjc
