// An object's address is a multiple of 16, so an odd "pointer" is free to mean something else: a
// small value that needs no memory, no count and no teardown.
//
//   basic:     | 60 bits of payload                    | tag (0-6) | 1 |
//   extended:  | 52 bits of payload | tag - 8 (8 bits) |     7     | 1 |
//
// All but the lowest bit is XORed with a random word, so that a program that can be tricked into
// writing a chosen number cannot thereby forge an object.
#pragma once

#include <cstdint>

#include <objc/objc-internal.h>
#include <objc/objc.h>
#include <miniobjc/detail/visibility.hpp>

namespace miniobjc::runtime {

inline bool isTaggedPointer(const void* pointer) noexcept {
    return (reinterpret_cast<std::uintptr_t>(pointer) & 1) != 0;
}

/// Set once, at start-up.
MINIOBJC_EXPORT extern bool areTagsEnabled;

constexpr int basicPayloadShift = 4;

inline std::uintptr_t unscramble(const void* pointer) noexcept {
    return reinterpret_cast<std::uintptr_t>(pointer) ^ objc_debug_taggedpointer_obfuscator;
}

/// `bits` is everything above the lowest bit, in place.
inline void* scramble(std::uintptr_t bits) noexcept {
    return reinterpret_cast<void*>((bits | 1) ^ objc_debug_taggedpointer_obfuscator);
}

inline bool hasBasicTag(const void* pointer, std::uintptr_t tag) noexcept {
    return unscramble(pointer) % (1 << basicPayloadShift) == (tag << 1 | 1);
}

/// Null if no class is registered for its tag.
MINIOBJC_EXPORT Class classOfTaggedPointer(const void* pointer) noexcept;

bool isTaggedPointerClass(Class cls) noexcept;

}  // namespace miniobjc::runtime
