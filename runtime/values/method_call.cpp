#include "values/method_call.hpp"

#include "core/messaging/send_errors.hpp"
#include "values/collection.hpp"

namespace miniobjc::runtime {

static std::string bounds(id self, NSUInteger count) {
    if (count == 0) {
        return isInstance(self, NSArrayClass) ? "for empty array" : "for empty collection";
    }
    return fmt::format("[0 .. {}]", count - 1);
}

void MethodCall::fail(ErrorKind kind, std::string_view reason) const {
    refuse(kind, "*** {}: {}", methodName(realClass(self), selector), reason);
}

void MethodCall::failAsAbstract() const {
    fail(ErrorKind::MissingMethod, fmt::format("method only defined for abstract class. Define {}!",
                                               methodName(realClass(self), selector)));
}

void MethodCall::failAsNil(std::string_view what) const {
    fail(ErrorKind::InvalidArgument, fmt::format("{} cannot be nil", what));
}

void MethodCall::requireInstance(id argument, Class cls) const {
    if (argument == nil) {
        fail(ErrorKind::InvalidArgument, "nil argument");
    }
    requireNilOrInstance(argument, cls);
}

void MethodCall::requireNilOrInstance(id argument, Class cls) const {
    if (argument != nil && !isInstance(argument, *cls)) {
        fail(ErrorKind::WrongClass, fmt::format("argument is not an {}, but an instance of {}",
                                                cls->name(), realClass(argument)->name()));
    }
}

void MethodCall::requireSelector(SEL argument) const {
    if (argument == nullptr) {
        fail(ErrorKind::InvalidArgument, "selector cannot be NULL");
    }
}

void MethodCall::requireBuffer(const void* buffer, NSUInteger length) const {
    if (buffer == nullptr && length > 0) {
        fail(ErrorKind::InvalidArgument, fmt::format("NULL for {} bytes", length));
    }
}

void MethodCall::requireLength(NSUInteger length) const {
    if (length >= 1UL << 46) {
        fail(ErrorKind::InvalidArgument, fmt::format("absurd length: {}", length));
    }
}

void MethodCall::failAsBeyond(NSUInteger index, NSUInteger count) const {
    fail(ErrorKind::OutOfRange,
         fmt::format("index {} beyond bounds {}", index, bounds(self, count)));
}

void MethodCall::failAsOutside(MethodCall call, Whole kind, NSRange range, NSUInteger count) {
    const std::string shown = fmt::format("{{{}, {}}}", range.location, range.length);
    call.fail(ErrorKind::OutOfRange,
              kind == Whole::Array ? fmt::format("range {} extends beyond bounds {}", shown,
                                                 bounds(call.self, count))
              : kind == Whole::String
                  ? fmt::format("Range {} out of bounds; string length {}", shown, count)
                  : fmt::format("range {} exceeds length {}", shown, count));
}

}  // namespace miniobjc::runtime
