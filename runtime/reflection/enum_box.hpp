// A C++ enum's box is an NSNumber that also knows the enum, and the value's name if it has one.
#pragma once

#include <miniobjc/ref.hpp>

#include "reflection/boxing.hpp"

namespace miniobjc::runtime {

Ref<Object> boxEnum(const ValueType& type, const void* value);
/// Takes a name or a number. Refuses another enum's box, and a value that defineEnum has left out.
void unboxEnum(id boxed, const ValueType& type, void* value, Conversion conversion);

bool isBoxOfEnum(id boxed, const ValueType& type);
/// Null unless `boxed` is an enum's box whose value has a name.
const std::string* nameInEnumBox(id boxed) noexcept;

}  // namespace miniobjc::runtime
