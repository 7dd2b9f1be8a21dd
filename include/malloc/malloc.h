// The sizes of blocks of memory, as a Mac gives them: multiples of 16.
#pragma once

#include <stdlib.h>

#include <objc/objc-api.h>

/// What a Mac would set aside for a request of `size` bytes.
OBJC_EXPORT size_t malloc_good_size(size_t size);

/// For an object, and for a block that a file with this header has allocated, a Mac's answer. For
/// another block, the C library's. 0 for a class, a literal, a tagged pointer or a variable.
OBJC_EXPORT size_t malloc_size(const void* memory);

// These round a request up as a Mac does, so that all of malloc_size's bytes are there to be used.
#pragma redefine_extname malloc miniobjc_malloc
#pragma redefine_extname calloc miniobjc_calloc
#pragma redefine_extname realloc miniobjc_realloc
