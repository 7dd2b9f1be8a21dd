// What the Objective-C rows share. One source is compiled for miniobjc and for its peer.
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

/// In objective_c.cpp. `loop` does `batch` operations, and says whether they had their effect.
void measureLoop(const char* name, int (*loop)(int steps), int batch);

/// The compiler must take `object` as used.
#define KEEP(object) __asm__ volatile("" : : "r"((__bridge void*)(object)) : "memory")

/// Defines a row, as a function of `steps` that runs in a pool. rows.py reads these lines too.
#define ROW(name, title, batch)                             \
    static BOOL name(int steps);                            \
    static int name##InPool(int steps) {                    \
        @autoreleasepool {                                  \
            return name(steps);                             \
        }                                                   \
    }                                                       \
    __attribute__((constructor)) static void name##Add() {  \
        measureLoop(#name "/" SIDE, name##InPool, (batch)); \
    }                                                       \
    static BOOL name(int steps)

#define REPEAT for (int step = 0; step < steps; step++)

/// The whole of a row whose operation is a test that must hold.
#define COUNT_TRUE(condition)         \
    int count = 0;                    \
    REPEAT {                          \
        count += (condition) ? 1 : 0; \
    }                                 \
    return count == steps

/// Declares a variable that is made on first use, and so is no part of the time.
#define FIXTURE(type, variable, ...) \
    static type variable;            \
    if (!variable) {                 \
        variable = (__VA_ARGS__);    \
    }
