// The part of any_setter.cpp that C++ cannot say, for AArch64. During the real setter, x19 points to
// the SetterCall, which has our return address and the caller's x19.

#include "core/messaging/asm_macros.inc"
#include "core/messaging/save_arguments.inc"

.hidden miniobjc_setAnyValueAndNotify, miniobjc_callRealSetter, miniobjc_finishSetterCall
.hidden miniobjc_abandonSetterCall, miniobjc_setterPersonality

// Tells unwinders and debuggers that a register is saved at an offset from x19: DW_CFA_expression,
// with DW_OP_breg19. The registers go by DWARF's numbers.
.macro IS_IN_SETTER_CALL register, offset
    .cfi_escape 0x10, \register, 2, 0x70 + 19, \offset
.endm

// Puts the return address and x19 back, and leaves the SetterCall in `to`.
.macro LEAVE_SETTER_CALL to
    mov \to, x19
    ldp x30, x19, [\to]
    .cfi_restore x30
    .cfi_restore x19
.endm

FUNCTION miniobjc_setAnyValueAndNotify
    SAVE_ARGUMENTS
    add x0, sp, #SAVED_INTEGERS
    bl miniobjc_willSet
    mov x9, x0
    mov x17, x1
    RESTORE_ARGUMENTS
    cbnz x9, .LcallRealSetter
    br x17
END miniobjc_setAnyValueAndNotify

FUNCTION miniobjc_callRealSetter
    .cfi_personality 0x1b, miniobjc_setterPersonality  // 0x1b: as a 32-bit distance.
.LcallRealSetter:
    stp x30, x19, [x9]
    mov x19, x9
    IS_IN_SETTER_CALL 30, 0
    IS_IN_SETTER_CALL 19, 8
    blr x17
    LEAVE_SETTER_CALL x9
    b miniobjc_finishSetterCall
END miniobjc_callRealSetter

FUNCTION miniobjc_finishSetterCall
    SAVE_ARGUMENTS
    mov x0, x9
    bl miniobjc_didSet
    RESTORE_ARGUMENTS
    ret
END miniobjc_finishSetterCall

// Where the real setter "returns" if it throws, with the exception in x0.
FUNCTION miniobjc_abandonSetterCall
    IS_IN_SETTER_CALL 30, 0
    IS_IN_SETTER_CALL 19, 8
    LEAVE_SETTER_CALL x1
    b miniobjc_didNotSet
END miniobjc_abandonSetterCall
