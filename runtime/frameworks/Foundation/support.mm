#include "frameworks/Foundation/support.hpp"

#import <objc/runtime.h>

#include <miniobjc/objc_bridge.hpp>

#include "frameworks/internals.hpp"

namespace miniobjc::frameworks {

NSString* stringOf(std::string_view text) NS_RETURNS_RETAINED {
    return toObjC(runtime::makeString(text));
}

std::string textOf(NSString* string) {
    return runtime::utf8Of(cxxObject(string));
}

static std::optional<runtime::StringBuffer> filled(__unsafe_unretained NSString* format,
                                                   va_list arguments) {
    const std::optional<std::string_view> literal = runtime::utf8OfLiteral(cxxObject(format));
    if (!literal && !isInstance(format, NSString.class)) {
        refuse(ErrorKind::InvalidArgument,
               formatted("a format must be an NSString, not %s", object_getClassName(format)));
        return {};
    }
    try {
        return literal ? fillBuffer(*literal, arguments) : fillBuffer(textOf(format), arguments);
    } catch (const BadFormat& error) {
        runtime::report(error);
        return {};
    }
}

NSString* formatString(__unsafe_unretained NSString* format,
                       va_list arguments) NS_RETURNS_RETAINED {
    std::optional<runtime::StringBuffer> text = filled(format, arguments);
    void* string = text ? runtime::makeStringOfBuffer(std::move(*text)).detach() : nullptr;
    return (__bridge_transfer NSString*)string;
}

std::optional<std::string> formatText(NSString* format, va_list arguments) {
    const std::optional<runtime::StringBuffer> text = filled(format, arguments);
    return text ? std::optional(runtime::toUtf8(text->units())) : std::nullopt;
}

NSArray* copiesOf(NSArray* array) NS_RETURNS_RETAINED {
    NSMutableArray* copies = [NSMutableArray new];
    for (id element in array) {
        [copies addObject:[element copy]];
    }
    return copies;
}

bool isInstance(__unsafe_unretained id object, Class cls) {
    Class each = object_getClass(object);
    while (each != Nil && each != cls) {
        each = class_getSuperclass(each);
    }
    return each != Nil;
}

void refuse(ErrorKind kind, const std::string& message) {
    runtime::report({kind, message});
}

void refuse(__unsafe_unretained id self, SEL selector, ErrorKind kind, const std::string& reason) {
    refuse(kind, formatted("*** %c[%s %s]: %s", object_isClass(self) ? '+' : '-',
                           object_getClassName(self), sel_getName(selector), reason.c_str()));
}

bool checkInstance(id self, SEL selector, id argument, Class cls) {
    if (isInstance(argument, cls)) {
        return true;
    }
    if (argument == nil) {
        refuse(self, selector, ErrorKind::InvalidArgument, "nil argument");
    } else {
        refuse(self, selector, ErrorKind::WrongClass,
               formatted("argument is not an %s, but an instance of %s", class_getName(cls),
                         object_getClassName(argument)));
    }
    return false;
}

bool checkBlock(id self, SEL selector, id block) {
    if (block == nil) {
        refuse(self, selector, ErrorKind::InvalidArgument, "block cannot be nil");
        return false;
    }
    static const Class blockClass = objc_getRequiredClass("NSBlock");
    return checkInstance(self, selector, block, blockClass);
}

bool checkNilOrInstance(id self, SEL selector, id argument, Class cls) {
    return argument == nil || checkInstance(self, selector, argument, cls);
}

bool checkObject(id self, SEL selector, id object) {
    if (object == nil) {
        refuse(self, selector, ErrorKind::InvalidArgument, "object cannot be nil");
    }
    return object != nil;
}

bool checkBuffer(id self, SEL selector, const void* buffer, NSUInteger length) {
    const bool isValid = buffer != nullptr || length == 0;
    if (!isValid) {
        refuse(self, selector, ErrorKind::InvalidArgument, formatted("NULL for %lu bytes", length));
    }
    return isValid;
}

bool checkLength(id self, SEL selector, NSUInteger length) {
    const bool isValid = length < 1UL << 46;
    if (!isValid) {
        refuse(self, selector, ErrorKind::InvalidArgument, formatted("absurd length: %lu", length));
    }
    return isValid;
}

bool checkIndex(id self, SEL selector, NSUInteger index, NSUInteger count) {
    if (index >= count) {
        refuse(self, selector, ErrorKind::OutOfRange,
               count > 0 ? formatted("index %lu beyond bounds [0 .. %lu]", index, count - 1)
                         : formatted("index %lu beyond bounds for empty collection", index));
    }
    return index < count;
}

bool checkRange(id self, SEL selector, NSRange range, NSUInteger count) {
    const bool isValid = range.location <= count && range.length <= count - range.location;
    if (!isValid) {
        refuse(
            self, selector, ErrorKind::OutOfRange,
            formatted("range {%lu, %lu} exceeds length %lu", range.location, range.length, count));
    }
    return isValid;
}

}  // namespace miniobjc::frameworks
