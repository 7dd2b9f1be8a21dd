// Making a call from a frame, and making a frame of a call, on AArch64. See call_frame.h.

#include "calls/call_frame.h"
#include "core/messaging/asm_macros.inc"

// `pair` is ldp or stp. A result needs only the first of these registers.
.macro RESULT_REGISTERS pair, frame
    \pair q0, q1, [\frame, #FRAME_VECTORS]
    \pair q2, q3, [\frame, #FRAME_VECTORS + 32]
    \pair x0, x1, [\frame, #FRAME_GENERAL]
.endm

.macro ARGUMENT_REGISTERS pair, single, frame
    RESULT_REGISTERS \pair, \frame
    \pair q4, q5, [\frame, #FRAME_VECTORS + 64]
    \pair q6, q7, [\frame, #FRAME_VECTORS + 96]
    \pair x2, x3, [\frame, #FRAME_GENERAL + 16]
    \pair x4, x5, [\frame, #FRAME_GENERAL + 32]
    \pair x6, x7, [\frame, #FRAME_GENERAL + 48]
    \single x8, [\frame, #FRAME_GENERAL + 64]
.endm

.macro ENTER size
    stp x29, x30, [sp, #-\size]!
    .cfi_def_cfa_offset \size
    .cfi_offset x29, -\size
    .cfi_offset x30, -\size + 8
    mov x29, sp
    .cfi_def_cfa_register x29
.endm

.macro LEAVE size
    mov sp, x29
    ldp x29, x30, [sp], #\size
    .cfi_def_cfa sp, 0
    .cfi_restore x29
    .cfi_restore x30
    ret
.endm

// void miniobjc_callWithFrame(frame, function, bytes on the stack)
.hidden miniobjc_callWithFrame
FUNCTION miniobjc_callWithFrame
    ENTER 32
    str x0, [x29, #16]
    mov x9, x0
    mov x16, x1
    sub x10, sp, x2
    and sp, x10, #-16
    add x10, x9, #FRAME_STACK
    b 2f
1:  ldr x11, [x10, x2]
    str x11, [sp, x2]
2:  subs x2, x2, #8
    b.pl 1b

    ARGUMENT_REGISTERS ldp, ldr, x9
    blr x16
    ldr x9, [x29, #16]
    RESULT_REGISTERS stp, x9
    LEAVE 32
END miniobjc_callWithFrame

// A function of any signature.
.hidden miniobjc_receiveCall
FUNCTION miniobjc_receiveCall
    ENTER 16
    sub sp, sp, #FRAME_LINK
    ARGUMENT_REGISTERS stp, str, sp
    mov x0, sp
    bl miniobjc_handleFrame
    RESULT_REGISTERS ldp, sp
    LEAVE 16
END miniobjc_receiveCall
