// A block is an object that the compiler lays out: a function, then the values that it captured.
//
//     __NSGlobalBlock__   captures nothing, so there is only one, and it lives for ever
//     __NSStackBlock__    is a local variable, and ends with its scope
//     __NSMallocBlock__   is what copying a stack block gives; the only kind that is counted
#pragma once

#include <cstddef>
#include <cstdint>

#include <Block.h>

#include "core/cxx/builtin_class.hpp"

MINIOBJC_DECLARE_BUILTIN_CLASS(NSBlock);

namespace miniobjc::runtime {

struct Block;

struct BlockDescriptor {
    std::uintptr_t reserved;
    std::size_t size;
    // These two are there only with HasHelpers. The signature comes next.
    void (*copyCaptures)(Block* destination, const Block* source);
    void (*destroyCaptures)(const Block* block);
};

struct BlockFlag {
    enum : std::uint32_t {
        OnHeap = 1 << 24,
        HasHelpers = 1 << 25,
        IsGlobal = 1 << 28,
        ReturnsInMemory = 1 << 29,  // Through a hidden first argument. Only with HasSignature.
        HasSignature = 1 << 30,
        HasLayout = 1U << 31,  // After the signature, a word says where the captured objects are.
    };
};

struct Block {
    Class isa;
    std::uint32_t flags;
    std::uint32_t references;  // The ABI's reserved word. Atomic on the heap, unused elsewhere.
    IMP invoke;                // Takes the block, and then the block's own arguments.
    const BlockDescriptor* descriptor;

    bool has(std::uint32_t wanted) const noexcept { return (flags & wanted) == wanted; }
};

inline Block* asBlock(const void* block) noexcept {
    return static_cast<Block*>(const_cast<void*>(block));
}

template <class Result = void, class... Arguments>
Result callBlock(const void* block, Arguments... arguments) {
    const auto invoke =
        reinterpret_cast<Result (*)(const void*, Arguments...)>(asBlock(block)->invoke);
    return invoke(block, arguments...);
}

}  // namespace miniobjc::runtime
