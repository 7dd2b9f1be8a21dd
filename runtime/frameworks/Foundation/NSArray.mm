// The methods of arrays that take a block. The rest, which C++ has too, is in values/array.cpp.
#import <Foundation/NSArray.h>

#include <list>

#include "frameworks/Foundation/support.hpp"

using namespace miniobjc::frameworks;

/// Stable. Unlike std::sort, a list's sort stays in bounds even if `comparator` contradicts itself.
static std::vector<id> sorted(NSArray* array, NSComparator comparator) {
    const std::vector<id> elements = snapshotOf(array);
    std::list<id> list(elements.begin(), elements.end());
    list.sort([&](id later, id earlier) { return comparator(earlier, later) > 0; });
    return {list.begin(), list.end()};
}

static void enumerate(NSArray* array, void (^visit)(id, NSUInteger, BOOL*)) {
    const std::vector<id> elements = snapshotOf(array);
    untilStopped(elements.size(),
                 [&](NSUInteger index, BOOL* stop) { visit(elements[index], index, stop); });
}

@implementation NSArray (NSExtendedArray)

- (void)enumerateObjectsUsingBlock:(void(NS_NOESCAPE ^)(id, NSUInteger, BOOL*))block {
    if (checkBlock(self, _cmd, block)) {
        enumerate(self, block);
    }
}

- (NSUInteger)indexOfObjectPassingTest:(BOOL(NS_NOESCAPE ^)(id, NSUInteger, BOOL*))test {
    if (!checkBlock(self, _cmd, test)) {
        return 0;
    }
    __block NSUInteger found = NSNotFound;
    enumerate(self, ^(id object, NSUInteger index, BOOL* stop) {
        if (test(object, index, stop)) {
            found = index;
            *stop = YES;
        }
    });
    return found;
}

- (NSIndexSet*)indexesOfObjectsPassingTest:(BOOL(NS_NOESCAPE ^)(id, NSUInteger, BOOL*))test {
    if (!checkBlock(self, _cmd, test)) {
        return nil;
    }
    NSMutableIndexSet* passed = [NSMutableIndexSet new];
    enumerate(self, ^(id object, NSUInteger index, BOOL* stop) {
        if (test(object, index, stop)) {
            [passed addIndex:index];
        }
    });
    return [passed copy];
}

- (NSArray*)sortedArrayUsingComparator:(NSComparator NS_NOESCAPE)comparator {
    if (!checkBlock(self, _cmd, comparator)) {
        return nil;
    }
    const std::vector<id> elements = sorted(self, comparator);
    return [[NSArray alloc] initWithObjects:elements.data() count:elements.size()];
}

@end

@implementation NSMutableArray (NSExtendedMutableArray)

- (void)sortUsingComparator:(NSComparator NS_NOESCAPE)comparator {
    if (!checkBlock(self, _cmd, comparator)) {
        return;
    }
    NSUInteger index = 0;
    for (id element : sorted(self, comparator)) {
        [self replaceObjectAtIndex:index++ withObject:element];
    }
}

@end
