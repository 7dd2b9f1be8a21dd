// Format strings, as NSLog and +stringWithFormat: take them. Plain C++, which a fuzzer can link.
#pragma once

#include <cstdarg>
#include <string>
#include <string_view>

#include <miniobjc/error.hpp>

#include "values/units.hpp"

namespace miniobjc::frameworks {

/// Not yet reported, unlike an Error that passes through from some object's -description.
struct BadFormat : Error {
    explicit BadFormat(const std::string& message) : Error(ErrorKind::InvalidArgument, message) {}
};

/// Throws BadFormat for %n, and for positions that leave an argument's type in doubt. `arguments`
/// is left as it was. It may autorelease.
std::string fillFormat(std::string_view format, std::va_list arguments);
/// The same as units, in which "%C%C" can be the two halves of one character.
runtime::StringBuffer fillBuffer(std::string_view format, std::va_list arguments);

/// For a format of our own.
[[gnu::format(printf, 1, 2)]] std::string formatted(const char* format, ...);

/// Ends a va_list however its scope is left.
struct VaEnd {
    ~VaEnd() { va_end(list); }

    std::va_list& list;
};

}  // namespace miniobjc::frameworks
