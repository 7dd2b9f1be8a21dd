// Compiled without ARC, which would keep each element that is read alive until the pool ends.
#import <Foundation/NSOrderedSet.h>

#import <objc/runtime.h>

#include <deque>
#include <memory>

#include <miniobjc/objc_bridge.hpp>
#include <miniobjc/scopes.hpp>

#include "frameworks/Foundation/support.hpp"
#include "values/held_objects.hpp"
#include "values/ordered_table.hpp"

using namespace miniobjc::frameworks;
using miniobjc::Object;
using miniobjc::Ref;

namespace {

/// Each member knows its rank, which is its index plus a number that is the same for all. So a
/// change renumbers only the members on its shorter side, and at either end, none.
class Members {
public:
    NSUInteger size() const { return order_.size(); }
    id at(NSUInteger index) const { return miniobjc::toObjC(order_[index]->object); }
    unsigned long* mutations() { return &byHash_.mutations; }

    NSUInteger indexOf(id object) const {
        const auto* entry = byHash_.locate(Table::spread([object hash]), [&](const Held& held) {
            const Ref<Object> member = held->object;
            return member == object || [object isEqual:miniobjc::toObjC(member)];
        });
        return entry != nullptr ? entry->key->rank - firstRank_ : NSNotFound;
    }

    void insert(id object, NSUInteger index) {
        const std::uint32_t hash = Table::spread([object hash]);
        shift(index, index, 1);
        const Held added =
            std::make_shared<Member>(Member{cxxObject(object), firstRank_ + index, hash});
        byHash_.add(hash, Held(added), nullptr);
        order_.insert(order_.begin() + static_cast<long>(index), added.get());
    }

    void remove(NSUInteger index) {
        const Member* member = order_[index];
        shift(index, index + 1, -1);
        order_.erase(order_.begin() + static_cast<long>(index));
        // Last, since its -dealloc may use the set.
        byHash_.take(
            byHash_.locate(member->hash, [&](const Held& held) { return held.get() == member; }));
    }

    /// In the same place, and so with no renumbering.
    void replace(NSUInteger index, id object) {
        insert(object, size());
        std::swap(order_[index]->rank, order_.back()->rank);
        std::swap(order_[index], order_.back());
        remove(size() - 1);
    }

private:
    struct Member {
        Ref<Object> object;
        NSUInteger rank;
        std::uint32_t hash;
    };
    using Held = std::shared_ptr<Member>;
    using Table = miniobjc::runtime::OrderedTable<Held>;

    /// Moves those from `after` on by `step`, or else those below `before` the other way.
    void shift(NSUInteger before, NSUInteger after, long step) {
        const bool movesFront = before < size() - after;
        for (NSUInteger at = movesFront ? 0 : after; at < (movesFront ? before : size()); ++at) {
            order_[at]->rank += movesFront ? -step : step;
        }
        firstRank_ -= movesFront ? step : 0;
    }

    Table byHash_;
    std::deque<Member*> order_;
    NSUInteger firstRank_ = 0;
};

NSArray* listFrom(id first, va_list rest) {
    NSMutableArray* objects = [NSMutableArray array];
    for (id object = first; object != nil; object = va_arg(rest, id)) {
        [objects addObject:object];
    }
    return objects;
}

}  // namespace

/// What -array gives.
@interface __NSOrderedSetArrayProxy : NSArray
@property (nonatomic, retain) NSOrderedSet* members;
@end

@implementation __NSOrderedSetArrayProxy

- (void)dealloc {
    [_members release];
    [super dealloc];
}

- (NSUInteger)count {
    return _members.count;
}

- (id)objectAtIndex:(NSUInteger)index {
    return [_members objectAtIndex:index];
}

@end

@interface __NSOrderedSetSetProxy : NSSet
@property (nonatomic, retain) NSOrderedSet* members;
@end

@implementation __NSOrderedSetSetProxy

- (void)dealloc {
    [_members release];
    [super dealloc];
}

- (NSUInteger)count {
    return _members.count;
}

- (id)member:(id)object {
    const NSUInteger index = [_members indexOfObject:object];
    return index != NSNotFound ? [_members objectAtIndex:index] : nil;
}

- (NSEnumerator*)objectEnumerator {
    return [_members objectEnumerator];
}

@end

@implementation NSOrderedSet {
@package
    Members _members;
}

+ (void)initialize {
    miniobjc::runtime::declareHeldObjects(
        NSOrderedSet.class, [](id object, miniobjc::runtime::StrongReferences& found) {
            const Members& members = static_cast<NSOrderedSet*>(object)->_members;
            for (NSUInteger at = 0; at < members.size(); ++at) {
                found.push_back({"[" + std::to_string(at) + "]", members.at(at)});
            }
        });
}

+ (instancetype)orderedSet {
    return [[[self alloc] init] autorelease];
}

+ (instancetype)orderedSetWithObject:(id)object {
    return [self orderedSetWithArray:@[ object ]];
}

+ (instancetype)orderedSetWithObjects:(id)first, ... {
    va_list rest;
    va_start(rest, first);
    const VaEnd end{rest};
    return [self orderedSetWithArray:listFrom(first, rest)];
}

+ (instancetype)orderedSetWithArray:(NSArray*)array {
    return [[[self alloc] initWithArray:array] autorelease];
}

+ (instancetype)orderedSetWithSet:(NSSet*)set {
    return [self orderedSetWithArray:set.allObjects];
}

+ (instancetype)orderedSetWithOrderedSet:(NSOrderedSet*)set {
    return [self orderedSetWithArray:set.array];
}

- (instancetype)initWithObjects:(id)first, ... {
    va_list rest;
    va_start(rest, first);
    const VaEnd end{rest};
    return [self initWithArray:listFrom(first, rest)];
}

- (instancetype)initWithArray:(NSArray*)array {
    if ((self = [self init])) {
        for (id object in array) {
            if (_members.indexOf(object) == NSNotFound) {
                _members.insert(object, _members.size());
            }
        }
    }
    return self;
}

- (instancetype)initWithSet:(NSSet*)set {
    return [self initWithArray:set.allObjects];
}

- (instancetype)initWithOrderedSet:(NSOrderedSet*)set {
    return [self initWithArray:set.array];
}

- (id)copyWithZone:(NSZone*)zone {
    return object_getClass(self) == NSOrderedSet.class ? [self retain]
                                                       : [[NSOrderedSet alloc]
                                                             initWithOrderedSet:self];
}

- (id)mutableCopyWithZone:(NSZone*)zone {
    return [[NSMutableOrderedSet alloc] initWithOrderedSet:self];
}

- (NSUInteger)count {
    return _members.size();
}

- (id)objectAtIndex:(NSUInteger)index {
    return checkIndex(self, _cmd, index, _members.size()) ? _members.at(index) : nil;
}

- (NSUInteger)indexOfObject:(id)object {
    return _members.indexOf(object);
}

- (id)firstObject {
    return self.count > 0 ? self[0] : nil;
}

- (id)lastObject {
    return self.count > 0 ? self[self.count - 1] : nil;
}

- (id)objectAtIndexedSubscript:(NSUInteger)index {
    return [self objectAtIndex:index];
}

- (BOOL)containsObject:(id)object {
    return [self indexOfObject:object] != NSNotFound;
}

- (BOOL)isEqualToOrderedSet:(NSOrderedSet*)set {
    return set == self || (isInstance(set, NSOrderedSet.class) && [self.array isEqual:set.array]);
}

- (BOOL)isEqual:(id)object {
    return [self isEqualToOrderedSet:object];
}

- (NSUInteger)hash {
    return self.count;
}

- (NSString*)description {
    return [NSString stringWithFormat:@"{%@}", self.array];
}

- (NSArray*)array {
    __NSOrderedSetArrayProxy* array = [[__NSOrderedSetArrayProxy new] autorelease];
    array.members = self;
    return array;
}

- (NSSet*)set {
    __NSOrderedSetSetProxy* set = [[__NSOrderedSetSetProxy new] autorelease];
    set.members = self;
    return set;
}

- (NSOrderedSet*)reversedOrderedSet {
    return [NSOrderedSet orderedSetWithArray:[self reverseObjectEnumerator].allObjects];
}

- (NSArray*)objectsAtIndexes:(NSIndexSet*)indexes {
    return [self.array objectsAtIndexes:indexes];
}

- (NSEnumerator*)objectEnumerator {
    return [self.array objectEnumerator];
}

- (NSEnumerator*)reverseObjectEnumerator {
    return [self.array reverseObjectEnumerator];
}

- (void)enumerateObjectsUsingBlock:(void(NS_NOESCAPE ^)(id, NSUInteger, BOOL*))block {
    [self.array enumerateObjectsUsingBlock:block];
}

// One at a time. If a change has taken away all that were still to come, the loop is given nil in
// their place, since it looks for a change only when it is given something.
- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState*)state
                                  objects:(id[])buffer
                                    count:(NSUInteger)room {
    const NSUInteger index = state->state++;
    const bool hadMore = std::exchange(state->extra[0], index + 1 < self.count) != 0;
    state->mutationsPtr = _members.mutations();
    state->itemsPtr = buffer;
    buffer[0] = index < self.count ? self[index] : nil;
    return buffer[0] != nil || hadMore ? 1 : 0;
}

@end

/// In linear time, which removing some from the middle would not be.
static void refill(NSMutableOrderedSet* set, NSArray* objects) {
    [set removeAllObjects];
    [set addObjectsFromArray:objects];
}

static void keepIf(bool isInOther, NSMutableOrderedSet* set, NSOrderedSet* other) {
    const miniobjc::AutoreleasePool pool;
    NSArray* all = [[set.array copy] autorelease];  // Their -deallocs wait until the end.
    refill(
        set,
        [all objectsAtIndexes:[all indexesOfObjectsPassingTest:^BOOL(id each, NSUInteger, BOOL*) {
                 return [other containsObject:each] == isInOther;
             }]]);
}

@implementation NSMutableOrderedSet

+ (instancetype)orderedSetWithCapacity:(NSUInteger)capacity {
    return [[[self alloc] initWithCapacity:capacity] autorelease];
}

- (instancetype)initWithCapacity:(NSUInteger)capacity {
    return [self init];
}

- (instancetype)initWithArray:(NSArray*)array {
    self = [self initWithCapacity:0];
    [self addObjectsFromArray:array];
    return self;
}

- (void)insertObject:(id)object atIndex:(NSUInteger)index {
    if (checkObject(self, _cmd, object, "object") &&
        checkIndex(self, _cmd, index, _members.size() + 1) &&
        _members.indexOf(object) == NSNotFound) {
        _members.insert(object, std::min(index, _members.size()));
    }
}

- (void)removeObjectAtIndex:(NSUInteger)index {
    if (checkIndex(self, _cmd, index, _members.size())) {
        _members.remove(index);
    }
}

- (void)replaceObjectAtIndex:(NSUInteger)index withObject:(id)object {
    const NSUInteger present = _members.indexOf(object);
    if (checkObject(self, _cmd, object, "object") &&
        checkIndex(self, _cmd, index, _members.size()) &&
        (present == NSNotFound || present == index)) {
        _members.replace(index, object);
    }
}

- (void)addObject:(id)object {
    [self insertObject:object atIndex:self.count];
}

- (void)addObjectsFromArray:(NSArray*)array {
    for (id object in array) {
        [self addObject:object];
    }
}

- (void)setObject:(id)object atIndexedSubscript:(NSUInteger)index {
    index == self.count ? [self addObject:object]
                        : [self replaceObjectAtIndex:index withObject:object];
}

- (void)removeObject:(id)object {
    if (const NSUInteger index = [self indexOfObject:object]; index != NSNotFound) {
        [self removeObjectAtIndex:index];
    }
}

- (void)removeObjectsInArray:(NSArray*)array {
    [self minusOrderedSet:[NSOrderedSet orderedSetWithArray:array]];
}

- (void)removeAllObjects {
    for (NSUInteger left = self.count; left > 0 && self.count > 0; --left) {
        [self removeObjectAtIndex:self.count - 1];
    }
}

- (void)unionOrderedSet:(NSOrderedSet*)set {
    [self addObjectsFromArray:set.array];
}

- (void)minusOrderedSet:(NSOrderedSet*)set {
    keepIf(false, self, set);
}

- (void)intersectOrderedSet:(NSOrderedSet*)set {
    keepIf(true, self, set);
}

- (void)sortUsingComparator:(NSComparator NS_NOESCAPE)comparator {
    if (checkBlock(self, _cmd, comparator)) {
        const miniobjc::AutoreleasePool pool;
        refill(self, [self.array sortedArrayUsingComparator:comparator]);
    }
}

@end
