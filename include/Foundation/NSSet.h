// Sets. They retain their members, and keep the order of insertion.
#pragma once

#include <Foundation/NSArray.h>

NS_ASSUME_NONNULL_BEGIN

@interface NSSet<__covariant ObjectType> : NSObject <NSCopying, NSMutableCopying, NSFastEnumeration>

+ (instancetype)set;
+ (instancetype)setWithObject:(ObjectType)object;
+ (instancetype)setWithObjects:(nullable ObjectType)first, ... NS_REQUIRES_NIL_TERMINATION;
+ (instancetype)setWithObjects:(const ObjectType _Nonnull[_Nullable])objects
                         count:(NSUInteger)count;
+ (instancetype)setWithArray:(NSArray<ObjectType>*)array;
+ (instancetype)setWithSet:(NSSet<ObjectType>*)set;
- (instancetype)initWithObjects:(nullable ObjectType)first, ... NS_REQUIRES_NIL_TERMINATION;
- (instancetype)initWithObjects:(const ObjectType _Nonnull[_Nullable])objects
                          count:(NSUInteger)count;
- (instancetype)initWithArray:(NSArray<ObjectType>*)array;
- (instancetype)initWithSet:(NSSet<ObjectType>*)set;

@property (readonly) NSUInteger count;
@property (readonly, copy) NSArray<ObjectType>* allObjects;
- (nullable ObjectType)anyObject;
- (nullable ObjectType)member:(ObjectType)object;
- (BOOL)containsObject:(ObjectType)object;
- (BOOL)isEqualToSet:(NSSet<ObjectType>*)set;
- (BOOL)isSubsetOfSet:(NSSet<ObjectType>*)set;
- (BOOL)intersectsSet:(NSSet<ObjectType>*)set;

- (NSSet<ObjectType>*)setByAddingObject:(ObjectType)object;
- (NSSet<ObjectType>*)setByAddingObjectsFromSet:(NSSet<ObjectType>*)set;
- (NSSet<ObjectType>*)setByAddingObjectsFromArray:(NSArray<ObjectType>*)array;

- (NSEnumerator<ObjectType>*)objectEnumerator;
- (void)makeObjectsPerformSelector:(SEL)selector;
- (void)makeObjectsPerformSelector:(SEL)selector withObject:(nullable id)argument;

@end

@interface NSMutableSet<ObjectType> : NSSet <ObjectType>

+ (instancetype)setWithCapacity:(NSUInteger)capacity;
- (instancetype)initWithCapacity:(NSUInteger)capacity;

- (void)addObject:(ObjectType)object;
- (void)addObjectsFromArray:(NSArray<ObjectType>*)array;
- (void)removeObject:(ObjectType)object;
- (void)removeAllObjects;
- (void)unionSet:(NSSet<ObjectType>*)set;
- (void)minusSet:(NSSet<ObjectType>*)set;
- (void)intersectSet:(NSSet<ObjectType>*)set;
- (void)setSet:(NSSet<ObjectType>*)set;

@end

@interface NSSet <ObjectType>(NSExtendedSet)
- (void)enumerateObjectsUsingBlock:(void(NS_NOESCAPE ^)(ObjectType object, BOOL* stop))block;
- (void)enumerateObjectsWithOptions:(NSEnumerationOptions)options
                         usingBlock:(void(NS_NOESCAPE ^)(ObjectType object, BOOL* stop))block;
- (NSSet<ObjectType>*)objectsPassingTest:(BOOL(NS_NOESCAPE ^)(ObjectType object, BOOL* stop))test;
@end

/// A member stays until it has been removed as often as it was added.
@interface NSCountedSet<ObjectType> : NSMutableSet <ObjectType>
- (NSUInteger)countForObject:(ObjectType)object;
@end

NS_ASSUME_NONNULL_END
