// NSIndexSet: a set of array indexes. It is kept as ascending ranges that neither overlap nor
// touch, so a range of any size is one entry, and equal sets have equal ranges.
#pragma once

#include "values/value_class.hpp"

MINIOBJC_DECLARE_BUILTIN_CLASS(NSIndexSet);
MINIOBJC_DECLARE_BUILTIN_CLASS(NSMutableIndexSet);

namespace miniobjc::runtime {

MINIOBJC_EXPORT Ref<Object> makeIndexSet(NSRange range);
MINIOBJC_EXPORT Ref<Object> makeIndexSet(const std::vector<NSUInteger>& indexes);
/// Ascending. `indexSet` is an NSIndexSet.
MINIOBJC_EXPORT std::vector<NSUInteger> indexesOf(id indexSet);

}  // namespace miniobjc::runtime
