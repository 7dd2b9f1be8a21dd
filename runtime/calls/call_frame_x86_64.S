// Making a call from a frame, and making a frame of a call, on x86-64. See call_frame.h.

#include "calls/call_frame.h"
#include "core/messaging/asm_macros.inc"

// void miniobjc_callWithFrame(frame, function, bytes on the stack)
.hidden miniobjc_callWithFrame
FUNCTION miniobjc_callWithFrame
    push %rbp
    .cfi_adjust_cfa_offset 8
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    push %rdi
    mov %rdi, %r10
    mov %rsi, %r11
    sub %rdx, %rsp
    and $-64, %rsp
    jmp 2f
1:  mov FRAME_STACK(%r10, %rdx), %rax
    mov %rax, (%rsp, %rdx)
2:  sub $8, %rdx
    jns 1b

    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movq FRAME_VECTORS + 16 * \n(%r10), %xmm\n
    .endr
    mov FRAME_GENERAL(%r10), %rdi
    mov FRAME_GENERAL + 8(%r10), %rsi
    mov FRAME_GENERAL + 16(%r10), %rdx
    mov FRAME_GENERAL + 24(%r10), %rcx
    mov FRAME_GENERAL + 32(%r10), %r8
    mov FRAME_GENERAL + 40(%r10), %r9
    mov $8, %eax  // For a variadic function: how many vector registers may be in use.
    call *%r11

    mov -8(%rbp), %r10
    mov %rax, FRAME_GENERAL(%r10)
    mov %rdx, FRAME_GENERAL + 8(%r10)
    movq %xmm0, FRAME_VECTORS(%r10)
    movq %xmm1, FRAME_VECTORS + 16(%r10)
    cmpq $1, FRAME_X87_COUNT(%r10)
    jb 3f
    fstpt FRAME_VECTORS(%r10)
    je 3f
    fstpt FRAME_VECTORS + 16(%r10)
3:  leave
    .cfi_def_cfa %rsp, 8
    ret
END miniobjc_callWithFrame

// A function of any signature.
.hidden miniobjc_receiveCall
FUNCTION miniobjc_receiveCall
    push %rbp
    .cfi_adjust_cfa_offset 8
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    sub $(FRAME_LINK), %rsp
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movq %xmm\n, FRAME_VECTORS + 16 * \n(%rsp)
    .endr
    mov %rdi, FRAME_GENERAL(%rsp)
    mov %rsi, FRAME_GENERAL + 8(%rsp)
    mov %rdx, FRAME_GENERAL + 16(%rsp)
    mov %rcx, FRAME_GENERAL + 24(%rsp)
    mov %r8, FRAME_GENERAL + 32(%rsp)
    mov %r9, FRAME_GENERAL + 40(%rsp)
    mov %rsp, %rdi
    call miniobjc_handleFrame

    mov FRAME_GENERAL(%rsp), %rax  // Of a result in memory, that is still the address.
    mov FRAME_GENERAL + 8(%rsp), %rdx
    movq FRAME_VECTORS(%rsp), %xmm0
    movq FRAME_VECTORS + 16(%rsp), %xmm1
    cmpq $1, FRAME_X87_COUNT(%rsp)
    jb 2f
    je 1f
    fldt FRAME_VECTORS + 16(%rsp)
1:  fldt FRAME_VECTORS(%rsp)
2:  leave
    .cfi_def_cfa %rsp, 8
    ret
END miniobjc_receiveCall
