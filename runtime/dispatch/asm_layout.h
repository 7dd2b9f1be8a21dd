// The offsets that the assembly files rely on. trampoline.cpp checks them against the structures.
#pragma once

#define CLASS_SUPERCLASS 8
#define CLASS_CACHE 16
#define CACHE_BUCKETS 16
#define BUCKET_SIZE 16
#define BUCKET_IMP 8
#define METHOD_NAME 0
#define METHOD_IMP 16

#ifdef __aarch64__
#define ISA_MASK 0x0000fffffffffff8
#else
#define ISA_MASK 0x00007ffffffffff8
#endif

// A trampoline's data lies this far after its code: a whole number of pages on every CPU we serve.
#define TRAMPOLINE_DISTANCE 65536
#define TRAMPOLINE_SIZE 32
#define TRAMPOLINE_CONTEXT 8
#define TRAMPOLINE_TARGET 16
