// The category. The classes themselves are in values/dictionary.cpp.
#import <Foundation/NSDictionary.h>

#include "frameworks/Foundation/support.hpp"

using namespace miniobjc::frameworks;

@implementation NSDictionary (NSExtendedDictionary)

- (instancetype)initWithDictionary:(NSDictionary*)dictionary copyItems:(BOOL)copies {
    return copies ? [self initWithObjects:copiesOf(dictionary.allValues) forKeys:dictionary.allKeys]
                  : [self initWithDictionary:dictionary];
}

// The two enumerators go in the same order, each on a snapshot.
- (void)enumerateKeysAndObjectsUsingBlock:(void(NS_NOESCAPE ^)(id, id, BOOL*))block {
    if (!checkBlock(self, _cmd, block)) {
        return;
    }
    NSEnumerator* keys = [self keyEnumerator];
    NSEnumerator* values = [self objectEnumerator];
    untilStopped(self.count, [&](NSUInteger /*index*/, BOOL* stop) {
        id key = [keys nextObject];
        block(key, [values nextObject], stop);
    });
}

- (void)enumerateKeysAndObjectsWithOptions:(NSEnumerationOptions)options
                                usingBlock:(void(NS_NOESCAPE ^)(id, id, BOOL*))block {
    [self enumerateKeysAndObjectsUsingBlock:block];
}

- (NSSet*)keysOfEntriesPassingTest:(BOOL(NS_NOESCAPE ^)(id, id, BOOL*))test {
    if (!checkBlock(self, _cmd, test)) {
        return nil;
    }
    NSMutableSet* passed = [NSMutableSet new];
    [self enumerateKeysAndObjectsUsingBlock:^(id key, id value, BOOL* stop) {
        if (test(key, value, stop)) {
            [passed addObject:key];
        }
    }];
    return [passed copy];
}

- (NSArray*)allKeysForObject:(id)object {
    return
        [self keysOfEntriesPassingTest:^BOOL(id /*key*/, id value, BOOL* /*stop*/) {
            return value == object || [object isEqual:value];
        }].allObjects;
}

- (NSArray*)objectsForKeys:(NSArray*)keys notFoundMarker:(id)marker {
    NSMutableArray* objects = [NSMutableArray new];
    for (id key in keys) {
        id object = [self objectForKey:key];
        [objects addObject:object != nil ? object : marker];
    }
    return [objects copy];
}

- (NSArray*)keysSortedByValueUsingComparator:(NSComparator NS_NOESCAPE)comparator {
    if (!checkBlock(self, _cmd, comparator)) {
        return nil;
    }
    return [self.allKeys sortedArrayUsingComparator:^(id one, id other) {
        return comparator(self[one], self[other]);
    }];
}

@end
