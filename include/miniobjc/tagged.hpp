// Objects that are only a pointer: a small value sits in the bits of the address, and so needs no
// memory, no count and no teardown. Not part of <miniobjc/miniobjc.hpp>.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include <miniobjc/class_builder.hpp>

namespace miniobjc {

namespace detail {

MINIOBJC_EXPORT Site defineTaggedClass(std::string_view name, const ClassInfo& info);
MINIOBJC_EXPORT objc_object* makeTagged(objc_class* cls, std::uint64_t payload);
MINIOBJC_EXPORT std::uint64_t payloadOf(const void* tagged) noexcept;

}  // namespace detail

/// An object that is a `Value`, which never changes. Two with the same bytes are the same object.
template <class Value>
class Tagged final : public Object {
    static_assert(sizeof(Value) <= 6, "Tagged<Value>: a pointer has room for at most 6 bytes");
    static_assert(std::has_unique_object_representations_v<Value> ||
                      (std::is_trivially_copyable_v<Value> && alignof(Value) == sizeof(float)),
                  "Tagged<Value>: the value must be copyable as bytes, and have no padding");

public:
    Tagged() = delete;  // They come from makeTagged.
    Tagged(const Tagged&) = delete;
    Tagged& operator=(const Tagged&) = delete;

    Value value() const noexcept {
        const std::uint64_t payload = detail::payloadOf(this);
        std::array<unsigned char, sizeof(Value)> bytes;
        __builtin_memcpy(bytes.data(), &payload, sizeof(Value));
        return std::bit_cast<Value>(bytes);
    }
};

/// Makes Tagged<Value> a class, with a tag that no other has. There are 256. Nothing knows when its
/// last instance has gone, so a module that defines one cannot be unloaded.
template <class Value>
ClassDefinition<Tagged<Value>> defineTaggedClass(std::string_view name) {
    return ClassDefinition<Tagged<Value>>(
        detail::defineTaggedClass(name, detail::describeClass<Tagged<Value>, Object>()));
}

template <class Value>
Ref<Tagged<Value>> makeTagged(const Value& value) {
    std::uint64_t payload = 0;
    __builtin_memcpy(&payload, &value, sizeof(Value));
    return Ref<Tagged<Value>>::adopt(reinterpret_cast<Tagged<Value>*>(
        detail::makeTagged(classOf<Tagged<Value>>().get(), payload)));
}

}  // namespace miniobjc
