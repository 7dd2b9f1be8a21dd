// All that the frameworks take from the runtime beyond its public API.
//
// The runtime's own headers are not for Objective-C++, so these are declared again here.
// compiled/frameworks_image.cpp includes both, and so the compiler checks that they agree.
#pragma once

#include <clocale>
#include <string>
#include <string_view>

#include <miniobjc/error.hpp>

namespace miniobjc::runtime {

/// Throws `error`, or passes it to the host's handler and returns.
MINIOBJC_EXPORT void report(const Error& error);

// These two put U+FFFD in place of what is malformed.
MINIOBJC_EXPORT std::u16string toUtf16(std::string_view text);
MINIOBJC_EXPORT std::string toUtf8(std::u16string_view units);

/// The same whatever the program has given to setlocale.
MINIOBJC_EXPORT locale_t neutralLocale();

bool isMainThread() noexcept;

}  // namespace miniobjc::runtime
