// Compiled without ARC, as pointer_table.hpp must be.
#import <Foundation/NSCache.h>

#include <mutex>

#include "frameworks/Foundation/pointer_table.hpp"
#include "frameworks/Foundation/support.hpp"

using namespace miniobjc::frameworks;

@implementation NSCache {
    std::recursive_mutex _mutex;  // A value's -dealloc may use the cache.
    PointerTable _table;
}

+ (void)initialize {
    miniobjc::runtime::declareHeldObjects(
        NSCache.class, [](id object, miniobjc::runtime::StrongReferences& found) {
            static_cast<NSCache*>(object)->_table.listReferences(found);
        });
}

- (instancetype)init {
    if ((self = [super init])) {
        _name = @"";
    }
    return self;
}

- (void)dealloc {
    [_name release];
    [super dealloc];
}

- (id)objectForKey:(id)key {
    const std::lock_guard guard(_mutex);
    return [[_table.valueFor(key) retain] autorelease];
}

- (void)setObject:(id)object forKey:(id)key {
    if (!checkObject(self, _cmd, object, "object")) {
        return;
    }
    const NSUInteger limit = self.countLimit;
    const std::lock_guard guard(_mutex);
    _table.set(key, object);
    for (NSUInteger count = _table.count(); limit > 0 && count > limit; --count) {
        _table.remove(_table.oldestKey());
    }
}

- (void)removeObjectForKey:(id)key {
    const std::lock_guard guard(_mutex);
    _table.remove(key);
}

- (void)removeAllObjects {
    const std::lock_guard guard(_mutex);
    _table.clear();
}

@end
