#include "core/cxx/reserved_names.hpp"

#include <algorithm>
#include <initializer_list>

#include "core/base/errors.hpp"
#include "core/classes/objc_class.hpp"
#include "core/classes/selector.hpp"
#include "core/messaging/send_errors.hpp"

namespace miniobjc::runtime {
namespace {

/// What the runtime sends it for, or null.
const char* purposeOf(Class cls, SEL name, MemberKind member) noexcept {
    const auto isOneOf = [&](std::initializer_list<std::string_view> names) {
        return std::find(names.begin(), names.end(), nameOf(name)) != names.end();
    };
    if (overrideFlag(cls, name) == ClassFlag::CustomRR) {
        return "to count references";
    }
    if (isOneOf({"dealloc", ".cxx_destruct"})) {
        return "to destroy an object; onDealloc adds to that";
    }
    if (cls->isMeta() ? isOneOf({"alloc", "allocWithZone:", "new"})
                      : isOneOf({"init", ".cxx_construct"})) {
        return "to make an object";
    }
    if (cls->isMeta() ? isOneOf({"initialize"}) : isOneOf({"copy", "mutableCopy"})) {
        return cls->isMeta() ? "before the first use of the class" : "to copy a key or a value";
    }
    if (isOneOf({"class", "self", "superclass", "isProxy"}) ||
        (member == MemberKind::Property && isOneOf({"hash", "description", "debugDescription"}))) {
        return "to identify an object";
    }
    if (member == MemberKind::Property && isOneOf({"observationInfo"})) {
        return "to find an object's observers";
    }
    return nullptr;
}

}  // namespace

void refuseIfRuntimeSends(Class cls, SEL name, MemberKind member) {
    if (const char* purpose = purposeOf(cls, name, member)) {
        refuse(ErrorKind::AlreadyDefined,
               "{}: the runtime itself sends this message, {}. Choose another name, or if you "
               "mean to be sent it, call overridingRuntime() first",
               methodName(cls, name), purpose);
    }
}

}  // namespace miniobjc::runtime
