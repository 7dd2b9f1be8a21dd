// NSNumber: a number that remembers its C type. A whole number that fits in 56 bits is a tagged
// pointer, whatever its type:
//
//   | the value, signed (56 bits) | which type (4 bits) | tag 3 | 1 |
#pragma once

#include "values/value_class.hpp"

MINIOBJC_DECLARE_BUILTIN_CLASS(NSNumber);

namespace miniobjc::runtime {

struct NumberValue {
    char type;          // An encoding, one of "csiqfdCSIQB".
    long double value;  // It holds every 64-bit integer and every double exactly.
};

MINIOBJC_EXPORT Ref<Object> makeNumber(NumberValue number);
/// `number` is an NSNumber.
MINIOBJC_EXPORT NumberValue valueOfNumber(id number);

}  // namespace miniobjc::runtime
