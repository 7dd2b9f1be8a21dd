// The wording of a failed assertion.
#import <XCTest/XCTestAssertions.h>

#import <objc/runtime.h>

#include <cstring>

#include "frameworks/Foundation/support.hpp"
#include "frameworks/XCTest/test_run.hpp"

using namespace miniobjc::frameworks;

static NSString* withMessage(NSString* text, NSString* format, va_list arguments) {
    return format.length == 0
               ? text
               : [NSString stringWithFormat:@"%@ - %@", text,
                                            [[NSString alloc] initWithFormat:format
                                                                   arguments:arguments]];
}

void _XCTFail(const char* file, int line, NSString* text, NSString* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const VaEnd end{arguments};
    recordFailure(withMessage(text, format, arguments), file, line);
}

void _XCTFailByThrowing(const char* file, int line, NSString* text, id exception, NSString* format,
                        ...) {
    _XCTLetInterruptionPass(exception);
    va_list arguments;
    va_start(arguments, format);
    const VaEnd end{arguments};
    text = [text stringByAppendingFormat:@" failed: throwing \"%@\"",
                                         exception != nil ? exception : @"an unknown exception"];
    recordFailure(withMessage(text, format, arguments), file, line, false);
}

void _XCTSkip(const char* file, int line, NSString* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const VaEnd end{arguments};
    skipTest(withMessage(@"Test skipped", format, arguments), file, line);
}

void _XCTLetInterruptionPass(id exception) {
    if (isInstance(exception, _XCTestInterruption.class)) {
        @throw exception;
    }
}

template <class T>
static T as(const void* value) {
    T copy;
    std::memcpy(static_cast<void*>(&copy), value, sizeof copy);
    return copy;
}

/// An enum's letter does not tell its size.
template <class Byte, class Short, class Int, class Long>
static Long wholeNumber(const void* value, size_t size) {
    return size == 1   ? as<Byte>(value)
           : size == 2 ? as<Short>(value)
           : size == 4 ? as<Int>(value)
                       : as<Long>(value);
}

NSString* _XCTDescribeValue(const void* value, const char* type, size_t size) {
    const char code = type[strspn(type, "rA")];
    const auto isOneOf = [&](std::string_view codes) { return codes.find(code) != codes.npos; };
    if (isOneOf("csilq")) {
        return @(wholeNumber<int8_t, int16_t, int32_t, int64_t>(value, size)).description;
    }
    if (isOneOf("CSILQ")) {
        return @(wholeNumber<uint8_t, uint16_t, uint32_t, uint64_t>(value, size)).description;
    }
    switch (code) {
        case 'B':
            return as<bool>(value) ? @"YES" : @"NO";
        case 'f':
            return @(as<float>(value)).description;
        case 'd':
            return @(as<double>(value)).description;
        case 'D':
            return [NSString stringWithFormat:@"%.21Lg", as<long double>(value)];
        case ':':
            return stringOf(sel_getName(as<SEL>(value)));
        case '@':  // Not by its description: a pointer that is only compared need not be alive.
        case '*':
        case '^':
            return [NSString stringWithFormat:@"%p", as<void*>(value)];
        case '#':
            return stringOf(class_getName((__bridge Class)as<void*>(value)));
        default:
            std::string bytes;
            for (size_t index = 0; index < size; ++index) {
                bytes += formatted("%02x", static_cast<const unsigned char*>(value)[index]);
            }
            return stringOf('<' + bytes + '>');
    }
}
