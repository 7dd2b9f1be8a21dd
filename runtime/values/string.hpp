// Strings are UTF-8 inside, and count in UTF-16 units outside, as Apple's do. There are three
// kinds: a literal that clang laid out, a tagged pointer, and a string on the heap.
//
// string_storage.cpp knows the three. string.cpp has the methods, and sees only Text.
#pragma once

#include <clocale>

#include "values/value_class.hpp"

MINIOBJC_DECLARE_BUILTIN_CLASS(NSString);
MINIOBJC_DECLARE_BUILTIN_CLASS(NSMutableString);
MINIOBJC_DECLARE_BUILTIN_CLASS(NSConstantString);

namespace miniobjc::runtime {

/// What clang emits for @"...". The bytes end with a NUL, which `size` does not count.
struct ConstantString {
    Class isa;
    const char* bytes;
    std::uint32_t size;
};

/// The contents of any NSString, for as long as that lives unchanged.
class MINIOBJC_EXPORT Text {
public:
    explicit Text(id string);
    /// Refuses an `argument` that is not a string.
    Text(MethodCall call, id argument);
    Text(const Text&) = delete;
    Text& operator=(const Text&) = delete;

    std::string_view bytes() const noexcept { return bytes_; }
    std::string str() const { return std::string(bytes_); }
    /// In UTF-16 units, like the ranges below.
    NSUInteger length() const;
    char16_t unitAt(NSUInteger index) const;
    /// Half of a surrogate pair becomes U+FFFD.
    std::string slice(NSRange range) const;
    void requireRange(MethodCall call, NSRange range) const;

private:
    std::string unpacked_;  // For a string that has no bytes to point at.
    std::string_view bytes_;
    std::optional<NSUInteger> length_;
};

/// Tagged if it can be. `text` is UTF-8.
MINIOBJC_EXPORT Ref<Object> makeString(std::string_view text);
MINIOBJC_EXPORT Ref<Object> makeMutableString(std::string_view text);
/// The end of every init method of a string. It takes over `self`, and may return another object.
MINIOBJC_EXPORT id initString(MethodCall call, std::string_view text);
/// Whether an NSString can be changed. Its class does not tell, here as on Apple's systems.
bool isMutableString(id string);
/// Refuses a change that the receiver of `call` cannot make.
void checkReplacement(MethodCall call, NSRange range, id replacement);

/// What any object answers to -description, or "(null)". It may autorelease.
MINIOBJC_EXPORT std::string describeObject(id object);
/// "<Dog: 0x5581f0a2c2b0>", by what the object says that its class is.
MINIOBJC_EXPORT std::string describeByAddress(id object);

/// Case and decimal points must not depend on what the program has given to setlocale.
MINIOBJC_EXPORT locale_t neutralLocale();

MINIOBJC_EXPORT bool isUtf8(std::string_view text);
MINIOBJC_EXPORT NSUInteger utf16Length(std::string_view text);
// These three put U+FFFD in place of what is malformed.
MINIOBJC_EXPORT std::u16string toUtf16(std::string_view text);
MINIOBJC_EXPORT std::string toUtf8(std::u16string_view units);
/// Passes each code point through `change`.
std::string mapCodePoints(std::string_view text, char32_t (*change)(char32_t));

}  // namespace miniobjc::runtime
