// Where a result really goes. Unoptimised, clang compiles `return [self other]` as a call and then
// a bare epilogue, where optimised it would jump. Such a function does nothing with the result, so
// we look past it, and objects die at the same moment either way.
#pragma once

#include <cstdint>

namespace miniobjc::runtime {

/// What __builtin_frame_address points to.
struct FrameRecord {
    const FrameRecord* caller;
    const char* returnAddress;
};

inline bool isBareEpilogue(const char* code) noexcept {
#ifdef __aarch64__
    const auto* next = reinterpret_cast<const std::uint32_t*>(code);
    return (next[0] & 0xffc0'7fff) == 0xa940'7bfd &&  // ldp x29, x30, [sp, #n]
           (next[1] & 0xffc0'03ff) == 0x9100'03ff &&  // add sp, sp, #n
           next[2] == 0xd65f'03c0;                    // ret
#else
    // add $n, %rsp; pop %rbp; ret
    return code[0] == '\x48' && code[1] == '\x83' && code[2] == '\xc4' && code[4] == '\x5d' &&
           code[5] == '\xc3';
#endif
}

inline std::uintptr_t destinationOfResult(const void* frameAddress) noexcept {
    constexpr std::uintptr_t largestFrame = 1024;  // Further off, `caller` is no frame pointer.
    const auto* frame = static_cast<const FrameRecord*>(frameAddress);
    while (isBareEpilogue(frame->returnAddress) &&
           reinterpret_cast<std::uintptr_t>(frame->caller) -
                   reinterpret_cast<std::uintptr_t>(frame + 1) <
               largestFrame) {
        frame = frame->caller;
    }
    return reinterpret_cast<std::uintptr_t>(frame->returnAddress);
}

}  // namespace miniobjc::runtime
