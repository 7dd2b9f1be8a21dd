// NSValue: a box for a value that is not an object.
#pragma once

#include <miniobjc/ref.hpp>

#include "core/cxx/builtin_class.hpp"
#include "reflection/value_type.hpp"

MINIOBJC_DECLARE_BUILTIN_CLASS(NSValue);

namespace miniobjc::runtime {

Ref<Object> makeValue(const ValueType& type, const void* value);

/// Null unless `object` is an NSValue that is not a number.
const ValueType* typeOfValue(id object) noexcept;

/// The contents of `object` if it is an NSValue that holds a `type`, and else null.
const void* contentsOfValue(id object, const ValueType& type);

/// Whether `object` is an NSValue with the type and the value of `number`.
bool isValueOfNumber(id object, id number);

/// For an error message: "an NSValue of CGPoint", "the number 3.5", "an instance of Dog".
std::string describeBox(id object);

}  // namespace miniobjc::runtime
