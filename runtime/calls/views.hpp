// Values that only point at their contents: references, C strings, string views and spans. A box or
// a kept invocation outlives the call, so it needs the contents themselves, or must do without.
#pragma once

#include <string>

#include <miniobjc/ref.hpp>

#include "reflection/value_type.hpp"

namespace miniobjc::runtime {

bool isStringView(const ValueType& type);
/// Whether it is one of the standard library's views, or a container or wrapper of them.
bool isView(const ValueType& type);

/// Whether the value, or the T of a `const T&`, can be copied, whatever has been boxed so far.
bool canKeepCopy(const ValueType& type);
/// For an error message. A reference is named after what it refers to.
std::string nameOfValue(const ValueType& type);

/// Whether `boxed` is a string, and the type a C string, a string view or a SEL.
bool takesText(const ValueType& type, id boxed);
/// Builds a value of such a type, which may point into `text`.
void pointAtText(const ValueType& type, std::string& text, void* value);

/// Whether a method's result, which may be a `const T&`, can be boxed so that it stands alone.
bool canBoxResult(const ValueType& declared);
/// Text of any kind becomes a string. Empty for any other view, and what cannot be boxed.
Ref<Object> boxResult(const ValueType& type, const void* value);

}  // namespace miniobjc::runtime
