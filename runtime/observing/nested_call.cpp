#include "observing/nested_call.hpp"

#include "core/lifetime/nested_teardown.hpp"
#include "observing/observed_class.hpp"

namespace miniobjc::runtime {

bool NestedCall::check(id object, const Key& path) {
    constexpr unsigned maxDepth = 10'000;  // A stack may have no limit.
    if (depth == 1) {
        checkedFrom = shallow;
        return true;
    }
    if (checkedFrom != 0 && (depth > maxDepth || isStackLow())) {
        report({ErrorKind::Inconsistency,
                fmt::format("observers keep setting each other: this change of the key '{}' of {} "
                            "is inside {} others. An observer that sets a property should first "
                            "check that the value differs",
                            nameOf(path), unobservedClass(realClass(object))->name(), depth - 1)});
        checkedFrom = 0;
    }
    return checkedFrom != 0;
}

}  // namespace miniobjc::runtime
