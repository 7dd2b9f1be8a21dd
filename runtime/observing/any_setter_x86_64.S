// The part of any_setter.cpp that C++ cannot say, for x86-64. During the real setter, rbx points to
// the SetterCall, which has our return address and the caller's rbx.

#include "core/messaging/asm_macros.inc"
#include "core/messaging/save_arguments.inc"

.hidden miniobjc_setAnyValueAndNotify, miniobjc_callRealSetter, miniobjc_finishSetterCall
.hidden miniobjc_abandonSetterCall, miniobjc_setterPersonality

// Tells unwinders and debuggers that a register is saved at an offset from rbx: DW_CFA_expression,
// with DW_OP_breg3. The registers go by DWARF's numbers.
.macro IS_IN_SETTER_CALL register, offset
    .cfi_escape 0x10, \register, 2, 0x70 + 3, \offset
.endm
#define RBX 3
#define RETURN_ADDRESS 16

// Puts the return address and rbx back, and leaves the SetterCall in `to`.
.macro LEAVE_SETTER_CALL to
    pushq (%rbx)
    .cfi_def_cfa_offset 8
    .cfi_offset RETURN_ADDRESS, -8
    mov %rbx, \to
    mov 8(%rbx), %rbx
    .cfi_restore %rbx
.endm

FUNCTION miniobjc_setAnyValueAndNotify
    SAVE_ARGUMENTS
    lea SAVED_INTEGERS, %rdi
    call miniobjc_willSet
    mov %rax, %r10
    mov %rdx, %r11
    RESTORE_ARGUMENTS
    test %r10, %r10
    jnz miniobjc_callRealSetter
    jmp *%r11
END miniobjc_setAnyValueAndNotify

FUNCTION miniobjc_callRealSetter
    .cfi_personality 0x1b, miniobjc_setterPersonality  // 0x1b: as a 32-bit distance.
    mov %rbx, 8(%r10)
    mov %r10, %rbx
    IS_IN_SETTER_CALL RBX, 8
    popq (%rbx)
    .cfi_def_cfa_offset 0
    IS_IN_SETTER_CALL RETURN_ADDRESS, 0
    call *%r11
    LEAVE_SETTER_CALL %r10
    jmp miniobjc_finishSetterCall
END miniobjc_callRealSetter

// A long double comes back on the x87 stack, which must be empty during a call.
#define X87_STATE_SIZE 108
#define X87_TOP 0x3800

FUNCTION miniobjc_finishSetterCall
    SAVE_ARGUMENTS
    sub $(X87_STATE_SIZE + 4), %rsp
    fnstsw X87_STATE_SIZE(%rsp)
    testw $(X87_TOP), X87_STATE_SIZE(%rsp)
    jz 1f
    fnsave (%rsp)
    fldcw (%rsp)  // fnsave has reset the rounding mode too.
1:  mov %r10, %rdi
    call miniobjc_didSet
    testw $(X87_TOP), X87_STATE_SIZE(%rsp)
    jz 2f
    frstor (%rsp)
2:  add $(X87_STATE_SIZE + 4), %rsp
    RESTORE_ARGUMENTS
    ret
END miniobjc_finishSetterCall

// Where the real setter "returns" if it throws, with the exception in rax.
FUNCTION miniobjc_abandonSetterCall
    .cfi_def_cfa_offset 0
    IS_IN_SETTER_CALL RBX, 8
    IS_IN_SETTER_CALL RETURN_ADDRESS, 0
    LEAVE_SETTER_CALL %rsi
    mov %rax, %rdi
    jmp miniobjc_didNotSet
END miniobjc_abandonSetterCall
