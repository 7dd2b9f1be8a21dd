// From a method call to a block call. The trampoline has left its record in r11 or x17.
//
//     method:  (self,  _cmd, arguments...)
//     block:   (block, self, arguments...)
//
// A block is not given _cmd, which is just what keeps all the other arguments in their places.

#include "core/messaging/asm_macros.inc"

#ifdef __aarch64__

.hidden miniobjc_enterBlock
FUNCTION miniobjc_enterBlock
    mov x1, x0
    ldp x0, x16, [x17, #TRAMPOLINE_CONTEXT]
    br x16
END miniobjc_enterBlock

// The address of a result in memory has a register of its own, x8, so nothing shifts.
.globl miniobjc_enterBlockStret
.hidden miniobjc_enterBlockStret
.set miniobjc_enterBlockStret, miniobjc_enterBlock

#else

.hidden miniobjc_enterBlock
FUNCTION miniobjc_enterBlock
    mov %rdi, %rsi
    mov TRAMPOLINE_CONTEXT(%r11), %rdi
    jmp *TRAMPOLINE_TARGET(%r11)
END miniobjc_enterBlock

// The address of the result comes first, in rdi.
.hidden miniobjc_enterBlockStret
FUNCTION miniobjc_enterBlockStret
    mov %rsi, %rdx
    mov TRAMPOLINE_CONTEXT(%r11), %rsi
    jmp *TRAMPOLINE_TARGET(%r11)
END miniobjc_enterBlockStret

#endif
