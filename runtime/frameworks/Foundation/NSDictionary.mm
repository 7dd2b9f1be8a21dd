// The methods of dictionaries that take a block. The rest is in values/dictionary.cpp.
#import <Foundation/NSDictionary.h>

#include "frameworks/Foundation/support.hpp"

using namespace miniobjc::frameworks;

@implementation NSDictionary (NSExtendedDictionary)

- (void)enumerateKeysAndObjectsUsingBlock:(void(NS_NOESCAPE ^)(id, id, BOOL*))block {
    if (!checkBlock(self, _cmd, block)) {
        return;
    }
    const std::vector<id> keys = snapshotOf(self);
    std::vector<id> values;
    for (id key : keys) {
        values.push_back([self objectForKey:key]);
    }
    untilStopped(keys.size(),
                 [&](NSUInteger index, BOOL* stop) { block(keys[index], values[index], stop); });
}

@end
