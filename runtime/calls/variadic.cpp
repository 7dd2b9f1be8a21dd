#include "calls/variadic.hpp"

#include <algorithm>
#include <string_view>

#include "core/base/errors.hpp"
#include "core/classes/objc_class.hpp"
#include "core/classes/selector.hpp"
#include "core/messaging/send_errors.hpp"

namespace miniobjc::runtime {

bool hasVariadicName(SEL selector) noexcept {
    static constexpr std::string_view names[] = {
        "arrayWithObjects:",
        "setWithObjects:",
        "orderedSetWithObjects:",
        "initWithObjects:",
        "dictionaryWithObjectsAndKeys:",
        "initWithObjectsAndKeys:",
        "stringWithFormat:",
        "initWithFormat:",
        "stringByAppendingFormat:",
        "appendFormat:",
        "raise:format:",
    };
    return std::ranges::count(names, std::string_view(nameOf(selector))) != 0;
}

void refuseIfVariadic(Method method) {
    if (method != nullptr && method->owner->original()->hasAny(ClassFlag::Builtin) &&
        hasVariadicName(method->name())) {
        refuse(ErrorKind::WrongSignature,
               "{} is variadic, so it cannot be called by name or through a Selector",
               methodName(method->owner, method->name()));
    }
}

}  // namespace miniobjc::runtime
