// The checks of a method's arguments, and their messages. They serve the frameworks too, so this
// header is valid Objective-C++.
#pragma once

#include <string_view>

#include <Foundation/NSRange.h>
#include <miniobjc/error.hpp>

namespace miniobjc::runtime {

#ifdef __OBJC__
using UnretainedId = __unsafe_unretained id;
#else
using UnretainedId = id;
#endif

/// A method that is running. It checks its arguments, and refuses them in Apple's words:
/// "*** -[__NSArrayI objectAtIndex:]: index 3 beyond bounds [0 .. 1]".
struct MINIOBJC_EXPORT MethodCall {
    UnretainedId self;
    SEL selector;

    [[noreturn]] void fail(ErrorKind kind, std::string_view reason) const;
    /// For a primitive that a subclass should have supplied.
    [[noreturn]] void failAsAbstract() const;

    /// "`what` cannot be nil"
    void requireObject(UnretainedId argument, std::string_view what = "object") const {
        if (argument == nil) [[unlikely]] {
            failAsNil(what);
        }
    }
    void requireInstance(id argument, Class cls) const;
    void requireNilOrInstance(id argument, Class cls) const;
    void requireSelector(SEL argument) const;
    /// Refuses NULL, unless the length is 0.
    void requireBuffer(const void* buffer, NSUInteger length) const;
    /// Refuses more than there could be memory for, as a length that went below zero is.
    void requireLength(NSUInteger length) const;

    void requireIndex(NSUInteger index, NSUInteger count) const {
        if (index >= count) [[unlikely]] {
            failAsBeyond(index, count);
        }
    }

    /// Apple has a wording for each.
    enum class Whole { Array, String, Data };
    template <Whole Kind = Whole::Array>
    void requireRange(NSRange range, NSUInteger count) const {
        if (range.location > count || range.length > count - range.location) [[unlikely]] {
            failAsOutside(*this, Kind, range, count);
        }
    }

private:
    [[noreturn]] void failAsNil(std::string_view what) const;
    [[noreturn]] void failAsBeyond(NSUInteger index, NSUInteger count) const;
    // By value, which spares -characterAtIndex: a copy on its stack.
    [[noreturn]] static void failAsOutside(MethodCall call, Whole kind, NSRange range,
                                           NSUInteger count);
};

}  // namespace miniobjc::runtime
