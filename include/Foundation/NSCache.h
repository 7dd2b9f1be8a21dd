// A dictionary for any number of threads, which retains its keys and may forget its oldest entries.
#pragma once

#include <Foundation/NSObject.h>

NS_ASSUME_NONNULL_BEGIN

@interface NSCache<KeyType, ObjectType> : NSObject

@property (copy) NSString* name;
/// 0, as it is at first, is no limit.
@property NSUInteger countLimit;

- (nullable ObjectType)objectForKey:(KeyType)key;
- (void)setObject:(ObjectType)object forKey:(KeyType)key;
- (void)removeObjectForKey:(KeyType)key;
- (void)removeAllObjects;

@end

NS_ASSUME_NONNULL_END
