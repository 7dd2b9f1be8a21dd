// objc_msgSend and its family for AArch64.
//
// These cannot be written in C++, because they pass on arguments whose types they do not know: they
// leave every argument register and the stack as they found them, and jump to the method, which
// returns straight to the sender. x9 to x17 are free to use.
//
// self and _cmd always arrive in x0 and x1: the address of a large result has a register of its own,
// x8, so the _stret and _fpret forms are only second names.

#include "core/messaging/asm_macros.inc"
#include "core/messaging/save_arguments.inc"

.macro ALIAS name, function
    .globl \name
    .type \name, %function
    .set \name, \function
.endm

// Searches the cache of the class in x16 (see cache.hpp), and falls through on a miss. The two
// acquiring loads pair with the stores in cacheFill; the table is reached by a dependent load.
.macro SEARCH_CACHE
#ifndef MINIOBJC_THREAD_SANITIZER  // It cannot see these loads, and so would miss their ordering.
    ldr x10, [x16, #CLASS_CACHE]
    ldur x11, [x10, #BUCKETS_OFFSET_MASK]
    lsl x12, x1, #BUCKET_SHIFT
1:  and x12, x12, x11
    add x13, x10, x12
    ldar x9, [x13]
    cmp x9, x1
    b.ne 2f
    add x13, x13, #BUCKET_IMP
    ldar x17, [x13]
    cbz x17, 3f
    br x17
2:  add x12, x12, #BUCKET_SIZE
    cbnz x9, 1b
3:
#endif
.endm

// Zero in every register that can hold a result.
.macro RETURN_NOTHING
    mov x0, #0
    mov x1, #0
    movi v0.2d, #0
    movi v1.2d, #0
    movi v2.2d, #0
    movi v3.2d, #0
    ret
.endm

// The slow path. x16 holds the class to start at, or 0 for the receiver's own.
.protected _objc_msgSend_uncached
FUNCTION _objc_msgSend_uncached
    SAVE_ARGUMENTS
    mov x2, x16
    bl miniobjc_lookUpImp
    mov x17, x0
    RESTORE_ARGUMENTS
    br x17
END _objc_msgSend_uncached

FUNCTION objc_msgSend
    cbz x0, 8f
    tbnz x0, #0, 7f
    ldr x16, [x0]
    and x16, x16, #ISA_MASK
5:  SEARCH_CACHE
6:  b _objc_msgSend_uncached

    // A tagged pointer. Extended tags are not in this table, and take the slow path.
7:  adrp x10, miniobjc_basicTagClasses
    add x10, x10, :lo12:miniobjc_basicTagClasses
    and x11, x0, #15
    ldr x16, [x10, x11, lsl #3]
    cbnz x16, 5b
    b 6b

8:  adrp x16, :got:miniobjc_hooks
    ldr x16, [x16, :got_lo12:miniobjc_hooks]
    ldr x16, [x16]  // A send to nil is looked up only to be traced.
    cbz x16, 9f
    mov x16, #0
    b 6b
9:  RETURN_NOTHING
END objc_msgSend

// In place of self comes the address of an objc_super: {receiver, class}.
.macro SEND_SUPER name, above
FUNCTION \name
    ldp x0, x16, [x0]
    .if \above
    ldr x16, [x16, #CLASS_SUPERCLASS]
    cbnz x16, 9f
    b miniobjc_failSuperOfRoot
9:
    .endif
    SEARCH_CACHE
    b _objc_msgSend_uncached
END \name
.endm

SEND_SUPER objc_msgSendSuper, 0
SEND_SUPER objc_msgSendSuper2, 1

// In place of _cmd comes a Method. The acquiring load pairs with the store in setImplementation.
FUNCTION method_invoke
    add x17, x1, #METHOD_IMP
    ldar x17, [x17]  // Pairs with setImplementation.
    ldr x1, [x1, #METHOD_NAME]
    br x17
END method_invoke

// miniobjc_forward answers with a receiver in x0 and an IMP in x1, or no IMP if all has failed.
FUNCTION _objc_msgForward
    SAVE_ARGUMENTS
    mov x2, #0
    bl miniobjc_forward
    mov x16, x0
    mov x17, x1
    RESTORE_ARGUMENTS
    cbz x17, 1f
    mov x0, x16
    br x17
1:  RETURN_NOTHING
END _objc_msgForward

ALIAS objc_msgSend_stret, objc_msgSend
ALIAS objc_msgSend_fpret, objc_msgSend
ALIAS objc_msgSend_fp2ret, objc_msgSend
ALIAS objc_msgSendSuper_stret, objc_msgSendSuper
ALIAS objc_msgSendSuper2_stret, objc_msgSendSuper2
ALIAS method_invoke_stret, method_invoke
ALIAS _objc_msgForward_stret, _objc_msgForward

EMPTY_CACHE

// See trampoline.hpp.
.hidden miniobjc_enterClosure
FUNCTION miniobjc_enterClosure
    adrp x9, :gottprel:miniobjc_currentClosure
    ldr x9, [x9, :gottprel_lo12:miniobjc_currentClosure]
    mrs x10, tpidr_el0
    ldp x11, x16, [x17, #TRAMPOLINE_CONTEXT]
    str x11, [x10, x9]
    br x16
END miniobjc_enterClosure

    .section .text.trampolines, "ax"
    .globl miniobjc_trampolineCode
    .hidden miniobjc_trampolineCode
    .balign TRAMPOLINE_DISTANCE
miniobjc_trampolineCode:
    .rept TRAMPOLINE_DISTANCE / TRAMPOLINE_SIZE
1:  adr x17, 1b + TRAMPOLINE_DISTANCE
    ldr x16, [x17]
    br x16
    .balign TRAMPOLINE_SIZE
    .endr
