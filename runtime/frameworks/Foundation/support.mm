#include "frameworks/Foundation/support.hpp"

#import <objc/runtime.h>

#include <algorithm>

#include <miniobjc/objc_bridge.hpp>
#include <miniobjc/values.hpp>

#include "frameworks/internals.hpp"

namespace miniobjc::frameworks {

NSString* stringOf(std::string_view text) NS_RETURNS_RETAINED {
    const bool isAscii = text.end() == std::find_if(text.begin(), text.end(),
                                                    [](unsigned char byte) { return byte > 127; });
    return toObjC(isAscii ? String(text) : String(runtime::toUtf8(runtime::toUtf16(text))));
}

std::string textOf(NSString* string) {
    return String::from(string).str();
}

std::optional<std::string> formatText(NSString* format, va_list arguments) {
    if (!isInstance(format, NSString.class)) {
        refuse(ErrorKind::InvalidArgument,
               formatted("a format must be an NSString, not %s", object_getClassName(format)));
        return {};
    }
    try {
        return fillFormat(textOf(format), arguments);
    } catch (const BadFormat& error) {
        runtime::report(error);
        return {};
    }
}

std::vector<id> snapshotOf(id<NSFastEnumeration> collection) {
    std::vector<id> elements;
    for (id element in collection) {
        elements.push_back(element);
    }
    return elements;
}

bool isInstance(id object, Class cls) {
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

}  // namespace miniobjc::frameworks
