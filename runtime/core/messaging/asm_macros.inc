// What the assembly files of both CPUs share.

#include "core/messaging/asm_layout.h"

.macro FUNCTION name
    .text
    .globl \name
    .type \name, %function
    .p2align 6
\name:
    .cfi_startproc
.endm

.macro END name
    .cfi_endproc
    .size \name, . - \name
.endm

// One empty bucket, after a prefix that says so. See cache.hpp.
.macro EMPTY_CACHE
    .section .rodata
    .balign BUCKET_SIZE
    .zero BUCKET_SIZE
    .globl _objc_empty_cache
    .type _objc_empty_cache, %object
    .size _objc_empty_cache, BUCKET_SIZE
_objc_empty_cache:
    .zero BUCKET_SIZE
.endm

// The stack need not be executable.
.section .note.GNU-stack, "", %progbits
