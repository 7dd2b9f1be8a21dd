// The types that a message carries.
// Written in C++, in runtime/calls/method_signature.cpp.
#pragma once

#include <Foundation/NSObject.h>

NS_ASSUME_NONNULL_BEGIN

@interface NSMethodSignature : NSObject

+ (nullable NSMethodSignature*)signatureWithObjCTypes:(const char*)types;

/// self and _cmd are arguments 0 and 1.
@property (readonly) NSUInteger numberOfArguments;
- (const char*)getArgumentTypeAtIndex:(NSUInteger)index NS_RETURNS_INNER_POINTER;
@property (readonly) const char* methodReturnType NS_RETURNS_INNER_POINTER;
@property (readonly) NSUInteger methodReturnLength;
/// Room enough for all the arguments.
@property (readonly) NSUInteger frameLength;
- (BOOL)isOneway;

@end

NS_ASSUME_NONNULL_END
