// Arrays in which no two elements are equal, and which find one as quickly as a set does.
#pragma once

#include <Foundation/NSSet.h>

NS_ASSUME_NONNULL_BEGIN

@interface NSOrderedSet<__covariant ObjectType>
    : NSObject <NSCopying, NSMutableCopying, NSFastEnumeration>

+ (instancetype)orderedSet;
+ (instancetype)orderedSetWithObject:(ObjectType)object;
+ (instancetype)orderedSetWithObjects:(nullable ObjectType)first, ... NS_REQUIRES_NIL_TERMINATION;
+ (instancetype)orderedSetWithArray:(NSArray<ObjectType>*)array;
+ (instancetype)orderedSetWithSet:(NSSet<ObjectType>*)set;
+ (instancetype)orderedSetWithOrderedSet:(NSOrderedSet<ObjectType>*)set;
- (instancetype)initWithObjects:(nullable ObjectType)first, ... NS_REQUIRES_NIL_TERMINATION;
- (instancetype)initWithArray:(NSArray<ObjectType>*)array;
- (instancetype)initWithSet:(NSSet<ObjectType>*)set;
- (instancetype)initWithOrderedSet:(NSOrderedSet<ObjectType>*)set;

// A subclass supplies these three.
@property (readonly) NSUInteger count;
- (ObjectType)objectAtIndex:(NSUInteger)index;
- (NSUInteger)indexOfObject:(ObjectType)object;

@property (nullable, nonatomic, readonly) ObjectType firstObject;
@property (nullable, nonatomic, readonly) ObjectType lastObject;
- (ObjectType)objectAtIndexedSubscript:(NSUInteger)index;
- (BOOL)containsObject:(ObjectType)object;
- (BOOL)isEqualToOrderedSet:(NSOrderedSet<ObjectType>*)set;

/// Both follow later changes.
@property (readonly, strong) NSArray<ObjectType>* array;
@property (readonly, strong) NSSet<ObjectType>* set;
@property (readonly, copy) NSOrderedSet<ObjectType>* reversedOrderedSet;
- (NSArray<ObjectType>*)objectsAtIndexes:(NSIndexSet*)indexes;
- (NSEnumerator<ObjectType>*)objectEnumerator;
- (NSEnumerator<ObjectType>*)reverseObjectEnumerator;
- (void)enumerateObjectsUsingBlock:(void(NS_NOESCAPE ^)(ObjectType object, NSUInteger index,
                                                        BOOL* stop))block;

@end

/// An object that is equal to one in the set is not added.
@interface NSMutableOrderedSet<ObjectType> : NSOrderedSet <ObjectType>

+ (instancetype)orderedSetWithCapacity:(NSUInteger)capacity;
- (instancetype)initWithCapacity:(NSUInteger)capacity;

// And these three too.
- (void)insertObject:(ObjectType)object atIndex:(NSUInteger)index;
- (void)removeObjectAtIndex:(NSUInteger)index;
- (void)replaceObjectAtIndex:(NSUInteger)index withObject:(ObjectType)object;

- (void)addObject:(ObjectType)object;
- (void)addObjectsFromArray:(NSArray<ObjectType>*)array;
- (void)setObject:(ObjectType)object atIndexedSubscript:(NSUInteger)index;
- (void)removeObject:(ObjectType)object;
- (void)removeObjectsInArray:(NSArray<ObjectType>*)array;
- (void)removeAllObjects;
- (void)unionOrderedSet:(NSOrderedSet<ObjectType>*)set;
- (void)minusOrderedSet:(NSOrderedSet<ObjectType>*)set;
- (void)intersectOrderedSet:(NSOrderedSet<ObjectType>*)set;
- (void)sortUsingComparator:(NSComparator NS_NOESCAPE)comparator;

@end

NS_ASSUME_NONNULL_END
