// The category. The classes themselves are in values/index_set.cpp.
#import <Foundation/NSIndexSet.h>

#include "frameworks/Foundation/support.hpp"

using namespace miniobjc::frameworks;

@implementation NSIndexSet (NSExtendedIndexSet)

- (void)enumerateIndexesUsingBlock:(void(NS_NOESCAPE ^)(NSUInteger, BOOL*))block {
    if (checkBlock(self, _cmd, block)) {
        [self enumerateIndexesWithOptions:0 usingBlock:block];
    }
}

// One index at a time: a set may be one vast range, of which the block wants the first few.
- (void)enumerateIndexesWithOptions:(NSEnumerationOptions)options
                         usingBlock:(void(NS_NOESCAPE ^)(NSUInteger, BOOL*))block {
    if (!checkBlock(self, _cmd, block)) {
        return;
    }
    const bool isReversed = (options & NSEnumerationReverse) != 0;
    NSIndexSet* snapshot = [self copy];
    NSUInteger index = isReversed ? snapshot.lastIndex : snapshot.firstIndex;
    untilStopped(snapshot.count, [&](NSUInteger /*position*/, BOOL* stop) {
        block(index, stop);
        index = isReversed ? [snapshot indexLessThanIndex:index]
                           : [snapshot indexGreaterThanIndex:index];
    });
}

- (NSUInteger)indexPassingTest:(BOOL(NS_NOESCAPE ^)(NSUInteger, BOOL*))test {
    if (!checkBlock(self, _cmd, test)) {
        return NSNotFound;
    }
    return
        [self indexesPassingTest:^BOOL(NSUInteger index, BOOL* stop) {
            const bool passes = test(index, stop);
            *stop = *stop || passes;
            return passes;
        }].firstIndex;
}

- (NSIndexSet*)indexesPassingTest:(BOOL(NS_NOESCAPE ^)(NSUInteger, BOOL*))test {
    if (!checkBlock(self, _cmd, test)) {
        return nil;
    }
    NSMutableIndexSet* passed = [NSMutableIndexSet new];
    [self enumerateIndexesUsingBlock:^(NSUInteger index, BOOL* stop) {
        if (test(index, stop)) {
            [passed addIndex:index];
        }
    }];
    return [passed copy];
}

@end
