// Format strings, as NSLog and +stringWithFormat: take them, and what else the files that
// implement <Foundation/Foundation.h> share.
#pragma once

#include <cstdarg>

#include "values/string.hpp"

/// Defines an exported `NSString* const`, laid out as a literal is.
#define MINIOBJC_STRING_CONSTANT(name, text)                                                       \
    static constinit miniobjc::runtime::ConstantString name##Literal{&NSConstantStringClass, text, \
                                                                     sizeof(text) - 1};            \
    OBJC_EXPORT void* const name = &name##Literal

namespace miniobjc::runtime {

/// Refuses a `format` that is not a string, %n, and positions that leave an argument's type in
/// doubt. `arguments` is left as it was. It may autorelease.
std::string formatText(id format, std::va_list arguments);

/// What NSLog does with its text.
void logWithDate(std::string_view text);

/// Ends a va_list however its scope is left.
struct VaEnd {
    ~VaEnd() { va_end(list); }

    std::va_list& list;
};

/// A method that takes a va_list gets its address: it is an array on x86-64, and on AArch64 a
/// struct that is too large for registers.
inline std::va_list& argumentsAt(void* address) {
    return *static_cast<std::va_list*>(address);
}

/// An encoding shows only the fixed arguments.
template <class Function>
void addVariadicMethod(objc_class& cls, SEL selector, Function* function, const char* encoding) {
    class_addMethod(&cls, selector, reinterpret_cast<IMP>(function), encoding);
}

}  // namespace miniobjc::runtime
