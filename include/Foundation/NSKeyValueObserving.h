// Key-value observing: being told when a property changes.
#pragma once

#include <Foundation/NSArray.h>
#include <Foundation/NSIndexSet.h>
#include <Foundation/NSKeyValueCoding.h>
#include <Foundation/NSSet.h>

NS_ASSUME_NONNULL_BEGIN

typedef NS_OPTIONS(NSUInteger, NSKeyValueObservingOptions) {
    NSKeyValueObservingOptionNew = 1,
    NSKeyValueObservingOptionOld = 2,
    NSKeyValueObservingOptionInitial = 4,
    NSKeyValueObservingOptionPrior = 8,
};

typedef NS_ENUM(NSUInteger, NSKeyValueChange) {
    NSKeyValueChangeSetting = 1,
    NSKeyValueChangeInsertion,
    NSKeyValueChangeRemoval,
    NSKeyValueChangeReplacement,
};

typedef NS_ENUM(NSUInteger, NSKeyValueSetMutationKind) {
    NSKeyValueUnionSetMutation = 1,
    NSKeyValueMinusSetMutation,
    NSKeyValueIntersectSetMutation,
    NSKeyValueSetSetMutation,
};

typedef NSString* NSKeyValueChangeKey;

FOUNDATION_EXPORT NSKeyValueChangeKey const NSKeyValueChangeKindKey;
FOUNDATION_EXPORT NSKeyValueChangeKey const NSKeyValueChangeNewKey;
FOUNDATION_EXPORT NSKeyValueChangeKey const NSKeyValueChangeOldKey;
FOUNDATION_EXPORT NSKeyValueChangeKey const NSKeyValueChangeIndexesKey;
FOUNDATION_EXPORT NSKeyValueChangeKey const NSKeyValueChangeNotificationIsPriorKey;

@interface NSObject (NSKeyValueObserving)

- (void)addObserver:(NSObject*)observer
         forKeyPath:(NSString*)keyPath
            options:(NSKeyValueObservingOptions)options
            context:(nullable void*)context;
- (void)removeObserver:(NSObject*)observer forKeyPath:(NSString*)keyPath;
- (void)removeObserver:(NSObject*)observer
            forKeyPath:(NSString*)keyPath
               context:(nullable void*)context;

/// Opaque, and NULL unless the object is being observed.
- (nullable void*)observationInfo;

/// An observer overrides this.
- (void)observeValueForKeyPath:(nullable NSString*)keyPath
                      ofObject:(nullable id)object
                        change:(nullable NSDictionary<NSKeyValueChangeKey, id>*)change
                       context:(nullable void*)context;

// For a change that goes through no setter.
- (void)willChangeValueForKey:(NSString*)key;
- (void)didChangeValueForKey:(NSString*)key;
- (void)willChange:(NSKeyValueChange)kind
    valuesAtIndexes:(NSIndexSet*)indexes
             forKey:(NSString*)key;
- (void)didChange:(NSKeyValueChange)kind valuesAtIndexes:(NSIndexSet*)indexes forKey:(NSString*)key;
- (void)willChangeValueForKey:(NSString*)key
              withSetMutation:(NSKeyValueSetMutationKind)mutation
                 usingObjects:(NSSet*)objects;
- (void)didChangeValueForKey:(NSString*)key
             withSetMutation:(NSKeyValueSetMutationKind)mutation
                usingObjects:(NSSet*)objects;

// For an observed class to override.
+ (BOOL)automaticallyNotifiesObserversForKey:(NSString*)key;
+ (NSSet<NSString*>*)keyPathsForValuesAffectingValueForKey:(NSString*)key;

@end

/// These observe some of the elements. An array itself cannot be observed.
@interface NSArray (NSKeyValueObserving)

- (void)addObserver:(NSObject*)observer
    toObjectsAtIndexes:(NSIndexSet*)indexes
            forKeyPath:(NSString*)keyPath
               options:(NSKeyValueObservingOptions)options
               context:(nullable void*)context;
- (void)removeObserver:(NSObject*)observer
    fromObjectsAtIndexes:(NSIndexSet*)indexes
              forKeyPath:(NSString*)keyPath;
- (void)removeObserver:(NSObject*)observer
    fromObjectsAtIndexes:(NSIndexSet*)indexes
              forKeyPath:(NSString*)keyPath
                 context:(nullable void*)context;

@end

NS_ASSUME_NONNULL_END
