#include "clang/ns_exception.hpp"

#include "values/value_class.hpp"

MINIOBJC_BUILTIN_CLASS(NSException);

namespace miniobjc::runtime {
namespace {

struct Exception : Object {
    String name;
    String reason;
};

[[gnu::constructor(StartupBuiltinClasses)]] void installException() {
    BuiltinClass(NSExceptionClass, NSExceptionMetaclass, "NSException", &NSObjectClass)
        .instancesAre(detail::describeClass<Exception, Object>())
        .method("name", [](Exception* self, SEL) { return toId(self->name); })
        .method("reason", [](Exception* self, SEL) { return toId(self->reason); });
}

}  // namespace

Ref<Object> makeException(const Error& error) {
    return make<Exception>("NSInvalidArgumentException", error.what());
}

}  // namespace miniobjc::runtime
