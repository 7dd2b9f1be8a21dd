// What Foundation's files share: text, snapshots, and the checking of arguments.
//
// A misuse goes to the host's error handler, if there is one, which may return. The method must
// then do nothing, so each check gives false, and `refuse` returns.
#pragma once

#import <Foundation/Foundation.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <miniobjc/error.hpp>

#include "frameworks/Foundation/format.hpp"

namespace miniobjc::frameworks {

/// Malformed bytes become U+FFFD.
NSString* stringOf(std::string_view text) NS_RETURNS_RETAINED;
/// As UTF-8. Of nil, nothing.
std::string textOf(NSString* string);

/// Nothing, if the format was refused.
std::optional<std::string> formatText(NSString* format, va_list arguments);

/// What NSLog does with its text.
void logWithDate(std::string_view text);

/// The elements, or a dictionary's keys. A method that runs a user's block for each works on this,
/// so that the block may change the collection.
std::vector<id> snapshotOf(id<NSFastEnumeration> collection);

/// Calls `visit(index, &stop)` for each index below `count`, until it sets `stop`.
template <class Visitor>
void untilStopped(NSUInteger count, Visitor visit) {
    BOOL stop = NO;
    for (NSUInteger index = 0; index < count && !stop; ++index) {
        visit(index, &stop);
    }
}

/// By the object's real class, whatever it answers to -isKindOfClass:.
bool isInstance(id object, Class cls);

/// @catch sees the NSException that goes with `kind`.
void refuse(ErrorKind kind, const std::string& message);
/// In Apple's words: "*** -[NSAutoreleasePool retain]: reason". It does not retain `self`.
void refuse(__unsafe_unretained id self, SEL selector, ErrorKind kind, const std::string& reason);

[[nodiscard]] bool checkInstance(id self, SEL selector, id argument, Class cls);
[[nodiscard]] bool checkBlock(id self, SEL selector, id block);

}  // namespace miniobjc::frameworks
