#include "calls/calling_convention.hpp"

#include <algorithm>

#include "core/base/encoding.hpp"

namespace miniobjc::runtime {
namespace {

void addScalars(std::string_view type, std::size_t offset, std::vector<Scalar>& scalars) {
    type = withoutQualifiers(type);
    const char code = type.front();
    const std::size_t size = layoutOf(type)->size;
    if (code == '[' || code == 'j') {  // A complex number is an array of two.
        const std::string_view element = elementType(type);
        for (std::size_t at = 0; at < size; at += layoutOf(element)->size) {
            addScalars(element, offset + at, scalars);
        }
    } else if (code == '{' || code == '(') {
        const auto fields = aggregateFields(type);
        std::size_t end = 0;
        for (const std::string_view field : *fields) {
            const TypeLayout layout = *layoutOf(field);
            const std::size_t at = code == '(' ? 0 : roundUp(end, layout.alignment);
            addScalars(field, offset + at, scalars);
            end = at + layout.size;
        }
    } else {
        scalars.push_back({code, offset, size});
    }
}

}  // namespace

std::string_view elementType(std::string_view type) {
    type.remove_prefix(type.find_first_not_of("0123456789", 1));
    return takeType(type);
}

std::vector<Scalar> scalarsOf(const ValueType& type) {
    std::vector<Scalar> scalars;
    addScalars(type.encoding(), 0, scalars);
    return scalars;
}

std::size_t takeStack(CallPlan& plan, std::size_t size, std::size_t alignment) noexcept {
    const std::size_t start = roundUp(plan.stackSize, alignment);
    plan.stackSize = roundUp(start + size, 8);
    return FRAME_STACK + start;
}

}  // namespace miniobjc::runtime
