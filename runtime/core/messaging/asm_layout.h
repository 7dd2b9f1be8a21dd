// The offsets that the assembly files rely on. trampoline.cpp checks them against the structures.
#pragma once

#include <miniobjc/detail/isa_fields.h>

#define CLASS_SUPERCLASS 8
#define CLASS_CACHE 16
#define BUCKETS_OFFSET_MASK (-8)
#define BUCKET_SHIFT 4
#define BUCKET_SIZE 16
#define BUCKET_IMP 8
#define METHOD_NAME 0
#define METHOD_IMP 16

#ifdef __ASSEMBLER__
#define ISA_MASK ((8 << MINIOBJC_ISA_CLASS_BITS) - 8)
#endif

// A trampoline's data lies this far after its code: a whole number of pages, whatever the kernel.
#ifdef __aarch64__
#define TRAMPOLINE_DISTANCE 65536
#else
#define TRAMPOLINE_DISTANCE 4096
#endif
#define TRAMPOLINE_SIZE 32
#define TRAMPOLINE_CONTEXT 8
#define TRAMPOLINE_TARGET 16
