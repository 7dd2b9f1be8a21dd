// A call's arguments as they are when the callee starts: the registers, then the stack.
//
//     0           128         200         208    224
//     | 8 vectors | 9 general | x87 count | link | arguments on the stack ...
//
// `link` is where a real call has its saved frame pointer and return address, so a function that
// saves its registers just below those has a frame without copying the stack. Results come back in
// the same places.
#pragma once

#define FRAME_VECTORS 0
#define FRAME_GENERAL 128
#define FRAME_X87_COUNT 200
#define FRAME_LINK 208
#define FRAME_STACK 224
