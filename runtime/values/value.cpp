#include "values/value.hpp"

#include "base/startup.hpp"
#include "lifetime/root_class.hpp"

MINIOBJC_BUILTIN_CLASS(NSValue);

namespace miniobjc::runtime {
namespace {

[[gnu::constructor(StartupBuiltinClasses)]] void installValue() {
    BuiltinClass(NSValueClass, NSValueMetaclass, "NSValue", &NSObjectClass);
}

}  // namespace
}  // namespace miniobjc::runtime
