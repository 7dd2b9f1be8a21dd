// How a hash table, a map table or a pointer array holds and compares what is in it.
#pragma once

#include <Foundation/NSObject.h>

NS_ASSUME_NONNULL_BEGIN

/// One kind of memory, one personality, and perhaps CopyIn.
typedef NSUInteger NSPointerFunctionsOptions;
enum : NSPointerFunctionsOptions {
    NSPointerFunctionsStrongMemory = 0,
    NSPointerFunctionsZeroingWeakMemory = 1,
    NSPointerFunctionsOpaqueMemory = 2,  // Neither retained nor zeroed.
    NSPointerFunctionsWeakMemory = 5,

    NSPointerFunctionsObjectPersonality = 0,  // By -hash and -isEqual:. The rest go by address.
    NSPointerFunctionsOpaquePersonality = 1 << 8,
    NSPointerFunctionsObjectPointerPersonality = 2 << 8,
    NSPointerFunctionsIntegerPersonality = 5 << 8,

    NSPointerFunctionsCopyIn = 1 << 16,
};

NS_ASSUME_NONNULL_END
