// NSValue: a box for a value that is not an object. Its methods are here, where types are known.
// values/number.cpp makes the bare class, which NSNumber stands on.
#pragma once

#include <miniobjc/ref.hpp>

#include "reflection/value_type.hpp"
#include "values/number.hpp"

namespace miniobjc::runtime {

Ref<Object> makeValue(const ValueType& type, const void* value);

/// Null unless `object` is an NSValue that is not a number.
const ValueType* typeOfValue(id object) noexcept;

/// The contents of `object` if it is an NSValue that holds a `type`, and else null.
const void* contentsOfValue(id object, const ValueType& type);

/// For an error message: "an NSValue of CGPoint", "the number 3.5", "an instance of Dog".
std::string describeBox(id object);

}  // namespace miniobjc::runtime
