// Copying blocks by hand, for C and for Objective-C without ARC. Link with miniobjc-clang.
#pragma once

#include <objc/objc.h>

/// Moves a block from the stack to the heap, or retains one that is there already. A block that
/// captures nothing lives for ever, and is returned as it is.
OBJC_EXPORT void* _Block_copy(const void* block);
/// Balances _Block_copy. Does nothing to a block that is not on the heap.
OBJC_EXPORT void _Block_release(const void* block);

// Variadic, because a block literal may have commas in it.
#define Block_copy(...) ((__typeof__(__VA_ARGS__))_Block_copy((const void*)(__VA_ARGS__)))
#define Block_release(...) _Block_release((const void*)(__VA_ARGS__))

/// The type encoding of the block's function, or NULL if the compiler recorded none.
OBJC_EXPORT const char* _Block_signature(void* block);

// ---- What the compiler's own code calls, for each captured object, block and __block variable

OBJC_EXPORT void _Block_object_assign(void* destination, const void* captured, int kind);
OBJC_EXPORT void _Block_object_dispose(const void* captured, int kind);

#ifdef __BLOCKS__
/// The classes that the compiler gives a block as its isa.
OBJC_EXPORT void* _NSConcreteGlobalBlock[32];
OBJC_EXPORT void* _NSConcreteStackBlock[32];
#endif
