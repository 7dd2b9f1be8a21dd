// The methods of sets that take a block. The rest is in values/set.cpp.
#import <Foundation/NSSet.h>

#include "frameworks/Foundation/support.hpp"

using namespace miniobjc::frameworks;

@implementation NSSet (NSExtendedSet)

- (void)enumerateObjectsUsingBlock:(void(NS_NOESCAPE ^)(id, BOOL*))block {
    if (!checkBlock(self, _cmd, block)) {
        return;
    }
    const std::vector<id> members = snapshotOf(self);
    untilStopped(members.size(),
                 [&](NSUInteger index, BOOL* stop) { block(members[index], stop); });
}

@end
