// Compiled without ARC, which would retain what may not be an object.
#import <CoreFoundation/CFCollections.h>

#include <unordered_map>
#include <utility>

#include "frameworks/Foundation/pointer_table.hpp"
#include "frameworks/Foundation/support.hpp"

using namespace miniobjc::frameworks;

namespace {

/// A table's hash function, and its test of equality.
struct KeyRules {
    CFDictionaryKeyCallBacks calls{};

    std::size_t operator()(const void* key) const {
        return calls.hash != nullptr ? calls.hash(key) : std::hash<const void*>()(key);
    }
    bool operator()(const void* one, const void* other) const {
        return one == other || (calls.equal != nullptr && calls.equal(one, other) != 0);
    }
};

using CFEntries = std::unordered_map<const void*, const void*, KeyRules, KeyRules>;

const void* retainWith(const auto& calls, const void* pointer) {
    return calls.retain != nullptr ? calls.retain(nullptr, pointer) : pointer;
}

void releaseWith(const auto& calls, const void* pointer) {
    if (calls.release != nullptr) {
        calls.release(nullptr, pointer);
    }
}

const void* retainObject(CFAllocatorRef, const void* object) {
    return CFRetain(object);
}

void releaseObject(CFAllocatorRef, const void* object) {
    CFRelease(object);
}

CFStringRef copyDescription(const void* object) {
    return (CFStringRef)[[asId(object) description] copy];
}

}  // namespace

const CFDictionaryKeyCallBacks kCFTypeDictionaryKeyCallBacks = {
    0, retainObject, releaseObject, copyDescription, CFEqual, CFHash};
const CFDictionaryValueCallBacks kCFTypeDictionaryValueCallBacks = {0, retainObject, releaseObject,
                                                                    copyDescription, CFEqual};

/// It answers the few messages of NSMutableDictionary's that the functions send. An entry has left
/// the table before it is released, since a dealloc may come back to the table.
@interface CFCallBackDictionary : NSObject {
@package
    CFEntries _entries;
    CFDictionaryKeyCallBacks _keys;
    CFDictionaryValueCallBacks _values;
}
@end

@implementation CFCallBackDictionary

- (void)dealloc {
    [self removeAllObjects];
    [super dealloc];
}

- (NSUInteger)count {
    return _entries.size();
}

- (id)objectForKey:(id)key {
    const auto entry = _entries.find(key);
    return entry != _entries.end() ? asId(entry->second) : nil;
}

- (void)setObject:(id)object forKey:(id)key {
    const void* value = retainWith(_values, object);
    if (const auto entry = _entries.find(key); entry != _entries.end()) {
        releaseWith(_values, std::exchange(entry->second, value));
    } else {
        _entries.emplace(retainWith(_keys, key), value);
    }
}

- (void)removeObjectForKey:(id)key {
    if (const auto entry = _entries.extract(key)) {
        releaseWith(_keys, entry.key());
        releaseWith(_values, entry.mapped());
    }
}

- (void)removeAllObjects {
    CFEntries removed(0, KeyRules{_keys}, KeyRules{_keys});
    removed.swap(_entries);
    for (const auto& [key, value] : removed) {
        releaseWith(_keys, key);
        releaseWith(_values, value);
    }
}

- (void)enumerateKeysAndObjectsUsingBlock:(void (^)(id, id, BOOL*))block {
    const std::vector<std::pair<const void*, const void*>> entries(_entries.begin(),
                                                                   _entries.end());
    untilStopped(entries.size(), [&](NSUInteger index, BOOL* stop) {
        block(asId(entries[index].first), asId(entries[index].second), stop);
    });
}

@end

CFNullRef miniobjc_null() {
    return (CFNullRef)NSNull.null;
}

CFIndex CFArrayGetCount(CFArrayRef array) {
    return static_cast<CFIndex>(((NSArray*)array).count);
}

const void* CFArrayGetValueAtIndex(CFArrayRef array, CFIndex index) {
    return [(NSArray*)array objectAtIndex:index];
}

void CFArrayApplyFunction(CFArrayRef array, CFRange range, CFArrayApplierFunction applier,
                          void* context) {
    for (CFIndex offset = 0; offset < range.length; ++offset) {
        applier(CFArrayGetValueAtIndex(array, range.location + offset), context);
    }
}

CFMutableDictionaryRef CFDictionaryCreateMutable(CFAllocatorRef allocator, CFIndex capacity,
                                                 const CFDictionaryKeyCallBacks* keys,
                                                 const CFDictionaryValueCallBacks* values) {
    CFCallBackDictionary* made = [CFCallBackDictionary new];
    made->_keys = keys != nullptr ? *keys : CFDictionaryKeyCallBacks{};
    made->_values = values != nullptr ? *values : CFDictionaryValueCallBacks{};
    made->_entries = CFEntries(0, KeyRules{made->_keys}, KeyRules{made->_keys});
    return static_cast<CFMutableDictionaryRef>(static_cast<void*>(made));
}

CFIndex CFDictionaryGetCount(CFDictionaryRef dictionary) {
    return static_cast<CFIndex>(((NSDictionary*)dictionary).count);
}

const void* CFDictionaryGetValue(CFDictionaryRef dictionary, const void* key) {
    return [(NSDictionary*)dictionary objectForKey:asId(key)];
}

void CFDictionaryApplyFunction(CFDictionaryRef dictionary, CFDictionaryApplierFunction applier,
                               void* context) {
    [(NSDictionary*)dictionary enumerateKeysAndObjectsUsingBlock:^(id key, id value, BOOL*) {
        applier(key, value, context);
    }];
}

void CFDictionarySetValue(CFMutableDictionaryRef dictionary, const void* key, const void* value) {
    [(NSMutableDictionary*)dictionary setObject:asId(value) forKey:asId(key)];
}

void CFDictionaryRemoveValue(CFMutableDictionaryRef dictionary, const void* key) {
    [(NSMutableDictionary*)dictionary removeObjectForKey:asId(key)];
}

void CFDictionaryRemoveAllValues(CFMutableDictionaryRef dictionary) {
    [(NSMutableDictionary*)dictionary removeAllObjects];
}
