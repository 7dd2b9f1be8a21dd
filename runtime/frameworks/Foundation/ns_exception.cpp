// NSException, assertions, and the names that Apple's Foundation has for the runtime's errors.
#include "frameworks/Foundation/ns_exception.hpp"

#include <atomic>

#include <objc/objc-exception.h>

#include "compiled/startup.hpp"
#include "frameworks/Foundation/format.hpp"

MINIOBJC_BUILTIN_CLASS(NSException);

MINIOBJC_STRING_CONSTANT(NSGenericException, "NSGenericException");
MINIOBJC_STRING_CONSTANT(NSRangeException, "NSRangeException");
MINIOBJC_STRING_CONSTANT(NSInvalidArgumentException, "NSInvalidArgumentException");
MINIOBJC_STRING_CONSTANT(NSInternalInconsistencyException, "NSInternalInconsistencyException");
MINIOBJC_STRING_CONSTANT(NSUndefinedKeyException, "NSUnknownKeyException");

namespace miniobjc::runtime {
namespace {

struct Exception : Object {
    Ref<Object> name;
    Ref<Object> reason;
    Ref<Object> userInfo;
};

constinit std::atomic<objc_uncaught_exception_handler> foundationHandler{nullptr};

void* nameFor(ErrorKind kind) {
    switch (kind) {
        case ErrorKind::UndefinedKey:
            return NSUndefinedKeyException;
        case ErrorKind::OutOfRange:
            return NSRangeException;
        case ErrorKind::Inconsistency:
            return NSInternalInconsistencyException;
        case ErrorKind::MutatedCollection:
            return NSGenericException;
        default:
            return NSInvalidArgumentException;
    }
}

void raiseFormatted(Class cls, id name, id format, std::va_list arguments) {
    const Ref<Object> reason = format != nil ? makeString(formatText(format, arguments)) : nullptr;
    id exception =
        sendMessage<id>(cls, "exceptionWithName:reason:userInfo:"_sel, name, toId(reason), id{});
    sendMessage(exception, "raise"_sel);
}

void raiseVariadic(Class self, SEL /*cmd*/, id name, id format, ...) {
    std::va_list arguments;
    va_start(arguments, format);
    const VaEnd end{arguments};
    reportingErrors([&] { raiseFormatted(self, name, format, arguments); });
}

}  // namespace

void installException() {
    BuiltinClass(NSExceptionClass, NSExceptionMetaclass, "NSException", &NSObjectClass)
        .instancesAre(detail::describeClass<Exception, Object>())
        .classMethod("exceptionWithName:reason:userInfo:",
                     factory<"initWithName:reason:userInfo:", id, id, id>)
        .method("initWithName:reason:userInfo:",
                [](Exception* self, SEL, id name, id reason, id userInfo) {
                    orRelease(toId(self), [&] {
                        self->name = copyOf(name);
                        self->reason = copyOf(reason);
                        self->userInfo = copyOf(userInfo);
                    });
                    return toId(self);
                })
        .method("name", [](Exception* self, SEL) { return toId(self->name); })
        .method("reason", [](Exception* self, SEL) { return toId(self->reason); })
        .method("userInfo", [](Exception* self, SEL) { return toId(self->userInfo); })
        .method("description",
                [](Exception* self, SEL) { return toId(self->reason ? self->reason : self->name); })
        .method("copyWithZone:", copyByRetaining)
        .method("raise", [](id self, SEL) { objc_exception_throw(self); })
        .classMethod("raise:format:arguments:",
                     [](Class self, SEL, id name, id format, void* arguments) {
                         raiseFormatted(self, name, format, argumentsAt(arguments));
                     });
    addVariadicMethod(NSExceptionMetaclass, "raise:format:"_sel, raiseVariadic, "v32@0:8@16@24");
    class_addProtocol(&NSExceptionClass, objc_getProtocol("NSCopying"));
}

Ref<Object> makeException(const Error& error) {
    Ref<Exception> exception = make<Exception>();
    exception->name = static_cast<Object*>(nameFor(error.kind()));
    exception->reason = makeString(toUtf8(toUtf16(error.what())));  // It may quote any bytes.
    exception->userInfo = retained(error.userInfo());
    return exception;
}

OBJC_EXPORT void NSSetUncaughtExceptionHandler(objc_uncaught_exception_handler handler) {
    foundationHandler = handler;
    objc_setUncaughtExceptionHandler(handler);
}

OBJC_EXPORT objc_uncaught_exception_handler NSGetUncaughtExceptionHandler() {
    return foundationHandler;
}

OBJC_EXPORT void miniobjc_failAssertion(const char* function, const char* file, int line, id format,
                                        ...) {
    logWithDate(fmt::format("*** Assertion failure in {}, {}:{}", function, file, line));
    std::va_list arguments;
    va_start(arguments, format);
    const VaEnd end{arguments};
    reportingErrors([&] {
        raiseFormatted(&NSExceptionClass, static_cast<id>(NSInternalInconsistencyException), format,
                       arguments);
    });
    fatal("an assertion failed, and no exception was raised");
}

}  // namespace miniobjc::runtime
