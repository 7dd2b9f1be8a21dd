// Foundation's C functions: NSLog, names as strings, and Core Foundation's counting.
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <ctime>

#include <Foundation/NSGeometry.h>
#include <miniobjc/scopes.hpp>

#include "frameworks/Foundation/format.hpp"

MINIOBJC_STRING_CONSTANT(NSKeyValueChangeKindKey, "kind");
MINIOBJC_STRING_CONSTANT(NSKeyValueChangeNewKey, "new");
MINIOBJC_STRING_CONSTANT(NSKeyValueChangeOldKey, "old");
MINIOBJC_STRING_CONSTANT(NSKeyValueChangeIndexesKey, "indexes");
MINIOBJC_STRING_CONSTANT(NSKeyValueChangeNotificationIsPriorKey, "notificationIsPrior");

namespace miniobjc::runtime {
namespace {

id stringOf(std::string_view text) {
    return autoreleased(makeString(text));
}

std::string textOf(const char* function, id string) {
    if (!isInstance(string, NSStringClass)) {
        refuse(ErrorKind::InvalidArgument, "{} needs an NSString, not {}", function,
               object_getClassName(string));
    }
    return Text(string).str();
}

template <class Result>
Result findByName(const char* function, id name, Result (*find)(const char*)) {
    return reportingErrors(
        [&] { return name != nil ? find(textOf(function, name).c_str()) : nullptr; });
}

std::string pairOf(CGFloat first, CGFloat second) {
    return fmt::format("{{{:.17g}, {:.17g}}}", first, second);
}

/// Core Foundation's functions, unlike messages, do not take nil.
id objectFor(const char* function, const void* object) {
    if (object == nullptr) {
        reportingErrors(
            [&] { refuse(ErrorKind::InvalidArgument, "*** {}() called with NULL ***", function); });
    }
    return static_cast<id>(const_cast<void*>(object));
}

}  // namespace

void logWithDate(std::string_view text) {
    std::timespec now{};
    std::timespec_get(&now, TIME_UTC);
    std::tm local{};
    char date[32];
    std::strftime(date, sizeof date, "%F %T", localtime_r(&now.tv_sec, &local));
    const std::string line = fmt::format("{}.{:03} {}[{}:{}] {}{}", date, now.tv_nsec / 1'000'000,
                                         program_invocation_short_name, getpid(), gettid(), text,
                                         text.ends_with('\n') ? "" : "\n");
    std::fwrite(line.data(), 1, line.size(), stderr);  // One call, so that threads do not mix.
}

OBJC_EXPORT void NSLogv(id format, std::va_list arguments) {
    if (format != nil) {
        const AutoreleasePool pool;
        reportingErrors([&] { logWithDate(formatText(format, arguments)); });
    }
}

OBJC_EXPORT void NSLog(id format, ...) {
    std::va_list arguments;
    va_start(arguments, format);
    const VaEnd end{arguments};
    NSLogv(format, arguments);
}

OBJC_EXPORT id NSStringFromSelector(SEL selector) {
    return selector != nullptr ? stringOf(sel_getName(selector)) : nil;
}

OBJC_EXPORT id NSStringFromClass(Class cls) {
    return cls != Nil ? stringOf(class_getName(cls)) : nil;
}

OBJC_EXPORT id NSStringFromProtocol(Protocol* protocol) {
    return protocol != nullptr ? stringOf(protocol_getName(protocol)) : nil;
}

OBJC_EXPORT SEL NSSelectorFromString(id name) {
    return findByName(__func__, name, sel_registerName);
}

OBJC_EXPORT Class NSClassFromString(id name) {
    return findByName(__func__, name, objc_getClass);
}

OBJC_EXPORT Protocol* NSProtocolFromString(id name) {
    return findByName(__func__, name, objc_getProtocol);
}

OBJC_EXPORT id NSStringFromRange(NSRange range) {
    return stringOf(fmt::format("{{{}, {}}}", range.location, range.length));
}

OBJC_EXPORT id NSStringFromPoint(NSPoint point) {
    return stringOf(pairOf(point.x, point.y));
}

OBJC_EXPORT id NSStringFromSize(NSSize size) {
    return stringOf(pairOf(size.width, size.height));
}

OBJC_EXPORT id NSStringFromRect(NSRect rect) {
    return stringOf(fmt::format("{{{}, {}}}", pairOf(rect.origin.x, rect.origin.y),
                                pairOf(rect.size.width, rect.size.height)));
}

OBJC_EXPORT NSRange NSRangeFromString(id string) {
    return reportingErrors([&] {
        const std::string text = string != nil ? textOf("NSRangeFromString", string) : "";
        const char* at = text.data();
        const char* end = at + text.size();
        NSRange range{};
        for (NSUInteger* field : {&range.location, &range.length}) {
            at = std::find_if(at, end, [](char letter) { return letter >= '0' && letter <= '9'; });
            at = std::from_chars(at, end, *field).ptr;
        }
        return range;
    });
}

OBJC_EXPORT const void* CFRetain(const void* object) {
    return objc_retain(objectFor(__func__, object));
}

OBJC_EXPORT void CFRelease(const void* object) {
    objc_release(objectFor(__func__, object));
}

OBJC_EXPORT long CFGetRetainCount(const void* object) {
    const auto count = sendMessage<NSUInteger>(objectFor(__func__, object), "retainCount"_sel);
    return static_cast<long>(std::min<NSUInteger>(count, LONG_MAX));
}

}  // namespace miniobjc::runtime
