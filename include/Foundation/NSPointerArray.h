// A mutable array that can hold NULL, weak references, or what is not an object.
#pragma once

#include <Foundation/NSArray.h>
#include <Foundation/NSPointerFunctions.h>

NS_ASSUME_NONNULL_BEGIN

@interface NSPointerArray : NSObject <NSCopying, NSFastEnumeration>

+ (NSPointerArray*)pointerArrayWithOptions:(NSPointerFunctionsOptions)options;
+ (NSPointerArray*)strongObjectsPointerArray;
+ (NSPointerArray*)weakObjectsPointerArray;
- (instancetype)initWithOptions:(NSPointerFunctionsOptions)options;

/// NULLs count, and setting it adds or drops elements at the end.
@property NSUInteger count;
/// Without the NULLs.
@property (readonly, copy) NSArray* allObjects;
- (nullable void*)pointerAtIndex:(NSUInteger)index;

- (void)addPointer:(nullable void*)pointer;
- (void)insertPointer:(nullable void*)pointer atIndex:(NSUInteger)index;
- (void)replacePointerAtIndex:(NSUInteger)index withPointer:(nullable void*)pointer;
- (void)removePointerAtIndex:(NSUInteger)index;
/// Removes the NULLs.
- (void)compact;

@end

NS_ASSUME_NONNULL_END
