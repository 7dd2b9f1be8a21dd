// A message as an object.
// Written in C++, in runtime/calls/invocation.cpp.
#pragma once

#include <Foundation/NSMethodSignature.h>

NS_ASSUME_NONNULL_BEGIN

@interface NSInvocation : NSObject

+ (NSInvocation*)invocationWithMethodSignature:(NSMethodSignature*)signature;

@property (readonly, retain) NSMethodSignature* methodSignature;
@property (nullable, assign) id target;
@property SEL selector;

// These copy bytes and count nothing. Under ARC, get an object into an __unsafe_unretained
// variable.
- (void)getArgument:(void*)buffer atIndex:(NSInteger)index;
- (void)setArgument:(void*)buffer atIndex:(NSInteger)index;
- (void)getReturnValue:(void*)buffer;
- (void)setReturnValue:(void*)buffer;

/// Retains objects, the result included, and copies blocks and C strings, from now on.
- (void)retainArguments;
@property (readonly) BOOL argumentsRetained;

/// With a block's signature, these call the block that is the target. For nil the result is zero.
- (void)invoke;
- (void)invokeWithTarget:(id)target;

@end

NS_ASSUME_NONNULL_END
