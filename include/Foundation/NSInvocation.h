// A message as an object, and the types that it carries.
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
