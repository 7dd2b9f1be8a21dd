// What the assembly files of both CPUs share.

#include "dispatch/asm_layout.h"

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

// The stack need not be executable.
.section .note.GNU-stack, "", %progbits
