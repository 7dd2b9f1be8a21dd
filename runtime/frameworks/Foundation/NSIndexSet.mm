// The methods of index sets that take a block. The rest is in values/index_set.cpp.
#import <Foundation/NSIndexSet.h>

#include "frameworks/Foundation/support.hpp"

using namespace miniobjc::frameworks;

@implementation NSIndexSet (NSExtendedIndexSet)

// One index at a time: a set may be one vast range, of which the block wants the first few.
- (void)enumerateIndexesUsingBlock:(void(NS_NOESCAPE ^)(NSUInteger, BOOL*))block {
    if (!checkBlock(self, _cmd, block)) {
        return;
    }
    NSIndexSet* snapshot = [self copy];
    NSUInteger index = snapshot.firstIndex;
    untilStopped(snapshot.count, [&](NSUInteger /*position*/, BOOL* stop) {
        block(index, stop);
        index = [snapshot indexGreaterThanIndex:index];
    });
}

@end
