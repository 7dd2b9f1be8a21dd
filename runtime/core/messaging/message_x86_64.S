// objc_msgSend and its family for x86-64.
//
// These cannot be written in C++, because they pass on arguments whose types they do not know: they
// leave every argument register and the stack as they found them, and jump to the method, which
// returns straight to the sender. Only r10 and r11 are free to use.
//
// self and _cmd arrive in rdi and rsi. In the _stret forms rdi holds the address of the result, and
// they arrive in rsi and rdx.

#include "core/messaging/asm_macros.inc"
#include "core/messaging/save_arguments.inc"

// Jumps to the IMP in r11. A cache has one IMP for "forward", so a send that returns its result
// in memory or on the x87 stack swaps in its own.
.macro JUMP_TO_IMP stret, x87=0
    .if \stret + \x87
    cmp _objc_msgForward@GOTPCREL(%rip), %r11
    je .Lforward_\stret\()_\x87
    .endif
    jmp *%r11
.endm

// Searches the cache of the class in r10 (see cache.hpp), and falls through on a miss.
.macro SEARCH_CACHE cmd, stret, x87=0
#ifndef MINIOBJC_THREAD_SANITIZER  // It cannot see these loads, and so would miss their ordering.
    mov CLASS_CACHE(%r10), %r10
    mov \cmd, %r11
    shl $(BUCKET_SHIFT), %r11
1:  and BUCKETS_OFFSET_MASK(%r10), %r11
    cmp (%r10, %r11), \cmd
    jne 2f
    mov BUCKET_IMP(%r10, %r11), %r11
    test %r11, %r11
    jz 3f
    JUMP_TO_IMP \stret, \x87
2:  cmpq $0, (%r10, %r11)
    lea BUCKET_SIZE(%r11), %r11
    jne 1b
3:
#endif
.endm

// The slow path. r10 holds the class to start at, or 0 for the receiver's own.
.macro LOOK_UP name, self, cmd, stret, x87=0
.protected \name
FUNCTION \name
    SAVE_ARGUMENTS
    mov \self, %rdi
    mov \cmd, %rsi
    mov %r10, %rdx
    call miniobjc_lookUpImp
    mov %rax, %r11
    RESTORE_ARGUMENTS
    JUMP_TO_IMP \stret, \x87
END \name
.endm

LOOK_UP _objc_msgSend_uncached, %rdi, %rsi, 0
LOOK_UP _objc_msgSend_fpret_uncached, %rdi, %rsi, 0, 1
LOOK_UP _objc_msgSend_fp2ret_uncached, %rdi, %rsi, 0, 2
LOOK_UP _objc_msgSend_stret_uncached, %rsi, %rdx, 1

// Zero in every register that can hold a result. `x87` is how many long doubles the caller pops.
.macro RETURN_NOTHING stret, x87=0
    .if \stret
    mov %rdi, %rax
    .else
    xor %eax, %eax
    xor %edx, %edx
    xorps %xmm0, %xmm0
    xorps %xmm1, %xmm1
    cmpq $0, miniobjc_avxSaveSize(%rip)
    je 9f
    vzeroupper
9:
    .rept \x87
    fldz
    .endr
    .endif
    ret
.endm

.macro SEND name, self, cmd, stret, uncached, x87=0
FUNCTION \name
    test \self, \self
    jz 8f
    mov \self, %r11
    test $1, %r11b
    jnz 7f
    movabs $(ISA_MASK), %r10
    and (\self), %r10
5:  SEARCH_CACHE \cmd, \stret, \x87
6:  xor %r10d, %r10d
    jmp \uncached

    // A tagged pointer. Extended tags are not in this table, and take the slow path.
7:  and $15, %r11d
    lea miniobjc_basicTagClasses(%rip), %r10
    mov (%r10, %r11, 8), %r10
    test %r10, %r10
    jnz 5b
    jmp 6b

8:  mov miniobjc_hooks@GOTPCREL(%rip), %r10
    cmpq $0, (%r10)  // A send to nil is looked up only to be traced.
    jne 6b
    RETURN_NOTHING \stret, \x87
END \name
.endm

SEND objc_msgSend, %rdi, %rsi, 0, _objc_msgSend_uncached
SEND objc_msgSend_fpret, %rdi, %rsi, 0, _objc_msgSend_fpret_uncached, 1
SEND objc_msgSend_fp2ret, %rdi, %rsi, 0, _objc_msgSend_fp2ret_uncached, 2
SEND objc_msgSend_stret, %rsi, %rdx, 1, _objc_msgSend_stret_uncached

// In place of self comes the address of an objc_super: {receiver, class}.
.macro SEND_SUPER name, self, cmd, stret, uncached, above
FUNCTION \name
    mov 8(\self), %r10
    mov (\self), \self
    .if \above
    mov CLASS_SUPERCLASS(%r10), %r10
    test %r10, %r10
    jz miniobjc_failSuperOfRoot
    .endif
    mov %r10, -8(%rsp)  // The red zone keeps the class in case of a miss.
    SEARCH_CACHE \cmd, \stret
    mov -8(%rsp), %r10
    jmp \uncached
END \name
.endm

SEND_SUPER objc_msgSendSuper, %rdi, %rsi, 0, _objc_msgSend_uncached, 0
SEND_SUPER objc_msgSendSuper2, %rdi, %rsi, 0, _objc_msgSend_uncached, 1
SEND_SUPER objc_msgSendSuper_stret, %rsi, %rdx, 1, _objc_msgSend_stret_uncached, 0
SEND_SUPER objc_msgSendSuper2_stret, %rsi, %rdx, 1, _objc_msgSend_stret_uncached, 1

// In place of _cmd comes a Method.
.macro INVOKE name, cmd, stret
FUNCTION \name
    mov METHOD_IMP(\cmd), %r11
    mov METHOD_NAME(\cmd), \cmd
    JUMP_TO_IMP \stret
END \name
.endm

INVOKE method_invoke, %rsi, 0
INVOKE method_invoke_stret, %rdx, 1

// miniobjc_forward answers with a receiver in rax and an IMP in rdx, or no IMP if all has failed.
.macro FORWARD name, self, cmd, stret, x87=0
FUNCTION \name
.Lforward_\stret\()_\x87:
    SAVE_ARGUMENTS
    mov \self, %rdi
    mov \cmd, %rsi
    mov $(\stret), %edx
    call miniobjc_forward
    mov %rax, %r10
    mov %rdx, %r11
    RESTORE_ARGUMENTS
    test %r11, %r11
    jz 1f
    mov %r10, \self
    jmp *%r11
1:  RETURN_NOTHING \stret, \x87
END \name
.endm

FORWARD _objc_msgForward, %rdi, %rsi, 0
FORWARD _objc_msgForward_stret, %rsi, %rdx, 1
.hidden _objc_msgForward_fpret, _objc_msgForward_fp2ret
FORWARD _objc_msgForward_fpret, %rdi, %rsi, 0, 1
FORWARD _objc_msgForward_fp2ret, %rdi, %rsi, 0, 2

EMPTY_CACHE

// See trampoline.hpp. A closure's function is never variadic, so rax is free too.
.hidden miniobjc_enterClosure
FUNCTION miniobjc_enterClosure
    mov miniobjc_currentClosure@GOTTPOFF(%rip), %r10
    mov TRAMPOLINE_CONTEXT(%r11), %rax
    mov %rax, %fs:(%r10)
    jmp *TRAMPOLINE_TARGET(%r11)
END miniobjc_enterClosure

    .section .rodata.trampolines, "a"
    .globl miniobjc_trampolineCode
    .hidden miniobjc_trampolineCode
    .balign TRAMPOLINE_DISTANCE
miniobjc_trampolineCode:
    .rept TRAMPOLINE_DISTANCE / TRAMPOLINE_SIZE
1:  lea 1b + TRAMPOLINE_DISTANCE(%rip), %r11
    jmp *(%r11)
    .balign TRAMPOLINE_SIZE, 0xcc
    .endr
