// How assembly calls C++ in the middle of someone else's call. The registers that are kept include
// all that can hold a result, except for those of the x87.

#ifdef __x86_64__

// With AVX, a vector argument goes on past its xmm register, into ymm or zmm. xsave keeps those
// upper parts, and unlike a plain load, xrstor leaves them switched off in a program that has not
// used them. Both take their work from edx:eax. They are slow, so where the CPU can tell that the
// parts are off, we only switch them off again.
#define UPPER_PARTS 0x44
#define XSAVE_MXCSR 24
#define XSAVE_HEADER 512

#define SAVED_PARTS -8(%rbp)      // Zero if xsave was not needed.
#define SAVED_INTEGERS -64(%rbp)  // rdi, rsi, rdx, rcx, r8 and r9.

// Makes room to call C++ without losing an argument. rax counts the vector arguments of a variadic
// call. The frame pointer lets exceptions and debuggers pass through.
.macro SAVE_ARGUMENTS
    push %rbp
    .cfi_adjust_cfa_offset 8
    .cfi_offset %rbp, -16
    mov %rsp, %rbp
    .cfi_def_cfa_register %rbp
    sub $192, %rsp
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movaps %xmm\n, 16 * \n(%rsp)
    .endr
    mov %rdi, 128(%rsp)
    mov %rsi, 136(%rsp)
    mov %rdx, 144(%rsp)
    mov %rcx, 152(%rsp)
    mov %r8, 160(%rsp)
    mov %r9, 168(%rsp)
    mov %rax, 176(%rsp)

    mov miniobjc_avxSaveSize@GOTPCREL(%rip), %r11
    mov (%r11), %r11
    test %r11, %r11
    jz 9f
    mov miniobjc_xgetbvQuestion@GOTPCREL(%rip), %rcx
    mov (%rcx), %ecx
    xgetbv
    and $UPPER_PARTS, %eax
    mov %eax, SAVED_PARTS
    jz 8f
    sub %r11, %rsp
    and $-64, %rsp
    xor %edx, %edx
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    mov %rdx, XSAVE_HEADER + 8 * \n(%rsp)
    .endr
    mov $UPPER_PARTS, %eax
    xsave (%rsp)
8:  mov -48(%rbp), %rdx
    mov -40(%rbp), %rcx
9:
.endm

.macro RESTORE_ARGUMENTS
    mov miniobjc_avxSaveSize@GOTPCREL(%rip), %rax
    cmpq $0, (%rax)
    je 9f
    vzeroupper
    cmpl $0, SAVED_PARTS
    je 9f
    stmxcsr XSAVE_MXCSR(%rsp)  // xrstor loads this too, and +initialize may have changed it.
    xor %edx, %edx
    mov $UPPER_PARTS, %eax
    xrstor (%rsp)
9:  lea -192(%rbp), %rsp

    .irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movaps 16 * \n(%rsp), %xmm\n
    .endr
    mov 128(%rsp), %rdi
    mov 136(%rsp), %rsi
    mov 144(%rsp), %rdx
    mov 152(%rsp), %rcx
    mov 160(%rsp), %r8
    mov 168(%rsp), %r9
    mov 176(%rsp), %rax
    leave
    .cfi_def_cfa %rsp, 8
    .cfi_restore %rbp
.endm

#else

#define SAVED_INTEGERS 16  // Above sp: x0 to x8.

// Makes room to call C++ without losing an argument. The frame record lets exceptions and debuggers
// pass through.
.macro SAVE_ARGUMENTS
    stp x29, x30, [sp, #-224]!
    .cfi_def_cfa_offset 224
    .cfi_offset x29, -224
    .cfi_offset x30, -216
    mov x29, sp
    stp x0, x1, [sp, #16]
    stp x2, x3, [sp, #32]
    stp x4, x5, [sp, #48]
    stp x6, x7, [sp, #64]
    str x8, [sp, #80]
    stp q0, q1, [sp, #96]
    stp q2, q3, [sp, #128]
    stp q4, q5, [sp, #160]
    stp q6, q7, [sp, #192]
.endm

.macro RESTORE_ARGUMENTS
    ldp x0, x1, [sp, #16]
    ldp x2, x3, [sp, #32]
    ldp x4, x5, [sp, #48]
    ldp x6, x7, [sp, #64]
    ldr x8, [sp, #80]
    ldp q0, q1, [sp, #96]
    ldp q2, q3, [sp, #128]
    ldp q4, q5, [sp, #160]
    ldp q6, q7, [sp, #192]
    ldp x29, x30, [sp], #224
    .cfi_def_cfa_offset 0
    .cfi_restore x29
    .cfi_restore x30
.endm

#endif
