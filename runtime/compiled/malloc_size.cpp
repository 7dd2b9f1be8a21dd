// <malloc/malloc.h>. The GNU C library's blocks have 24, 40 or 56 bytes where a Mac's have 16, 32
// or 48, and it does not remember what was asked for. So a block that is allocated through the
// header ends in a word that does.
#include <dlfcn.h>
#include <malloc.h>

#include <cerrno>
#include <cstring>

#include <objc/objc-internal.h>

#include "core/base/process.hpp"
#include "core/classes/registry.hpp"
#include "core/lifetime/instance_memory.hpp"
#include "core/lifetime/tagged_pointer.hpp"

using namespace miniobjc::runtime;

extern "C" MINIOBJC_EXPORT std::size_t malloc_good_size(std::size_t size) {
    // libmalloc's tiny, small and large blocks.
    const std::size_t step = size <= 1008 ? 16 : size <= std::size_t{32} * 1024 ? 512 : 4096;
    return size > PTRDIFF_MAX ? size : std::max(step, roundUp(size, step));
}

namespace {

constexpr std::size_t word = sizeof(std::uintptr_t);

/// So that what a block happens to hold is not taken for a size.
std::uintptr_t disguiseOf(const void* block) {
    return ~reinterpret_cast<std::uintptr_t>(block) * 0x9e3779b97f4a7c15;
}

/// The last word of a block that the C library says has `room` bytes.
char* noteIn(const void* block, std::size_t room) {
    return static_cast<char*>(const_cast<void*>(block)) + room - word;
}

template <class Allocate>
void* allocateAsOnMac(std::size_t size, Allocate allocate) {
    if (size > PTRDIFF_MAX) {
        errno = ENOMEM;
        return nullptr;
    }
    void* block = allocate(malloc_good_size(size) + word);
    if (block != nullptr) {
        const std::uintptr_t note = malloc_good_size(size) ^ disguiseOf(block);
        std::memcpy(noteIn(block, malloc_usable_size(block)), &note, word);
    }
    return block;
}

std::size_t sizeOfBlock(const void* block) {
    const std::size_t room = malloc_usable_size(const_cast<void*>(block));
    std::uintptr_t note = 0;
    if (room > word) {
        std::memcpy(&note, noteIn(block, room), word);
    }
    return std::min(room, note ^ disguiseOf(block));
}

/// A block may be shorter than a word, though never by the C library's own reckoning.
[[gnu::no_sanitize_address]] isa_t firstWordOf(const void* memory) {
    const std::uintptr_t word = *static_cast<const std::uintptr_t*>(memory);
    return std::bit_cast<isa_t>(word);
}

bool isClass(const void* memory) {
    const std::lock_guard guard(runtimeLock);
    return isKnownClass(static_cast<Class>(const_cast<void*>(memory)));
}

}  // namespace

extern "C" {

MINIOBJC_EXPORT std::size_t malloc_size(const void* memory) {
    id object = static_cast<id>(const_cast<void*>(memory));
    Dl_info image;
    if (object == nil || isTaggedPointer(object) || dladdr(memory, &image) != 0 ||
        stackOfThisThread().contains(memory) || isClass(memory)) {
        return 0;
    }
    const isa_t isa = firstWordOf(memory);
    const bool isInstance = isa.nonpointer && isa.magic == isa_t::magicValue && isClass(isa.cls());
    return isInstance ? malloc_good_size(roomOf(object)) : sizeOfBlock(memory);
}

MINIOBJC_EXPORT void* miniobjc_malloc(std::size_t size) {
    return allocateAsOnMac(size, [](std::size_t total) { return std::malloc(total); });
}

MINIOBJC_EXPORT void* miniobjc_calloc(std::size_t count, std::size_t each) {
    std::size_t size = 0;
    return allocateAsOnMac(__builtin_mul_overflow(count, each, &size) ? SIZE_MAX : size,
                           [](std::size_t total) { return std::calloc(1, total); });
}

MINIOBJC_EXPORT void* miniobjc_realloc(void* block, std::size_t size) {
    return allocateAsOnMac(size, [=](std::size_t total) { return std::realloc(block, total); });
}

}  // extern "C"
