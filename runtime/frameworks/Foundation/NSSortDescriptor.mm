#import <Foundation/NSSortDescriptor.h>

#import <objc/message.h>

#include "frameworks/Foundation/support.hpp"

using namespace miniobjc::frameworks;

static NSComparator comparatorSending(SEL selector) {
    return ^(id one, id other) {
        return reinterpret_cast<NSComparisonResult (*)(id, SEL, id)>(objc_msgSend)(one, selector,
                                                                                   other);
    };
}

/// Each descriptor breaks the ties of those before it.
static NSComparator comparatorOf(NSArray<NSSortDescriptor*>* descriptors) {
    return ^NSComparisonResult(id one, id other) {
        for (NSSortDescriptor* descriptor in descriptors) {
            if (const NSComparisonResult order = [descriptor compareObject:one toObject:other]) {
                return order;
            }
        }
        return NSOrderedSame;
    };
}

@implementation NSSortDescriptor {
    NSComparator _comparator;
}

+ (instancetype)sortDescriptorWithKey:(NSString*)key ascending:(BOOL)ascending {
    return [[self alloc] initWithKey:key ascending:ascending];
}

+ (instancetype)sortDescriptorWithKey:(NSString*)key
                            ascending:(BOOL)ascending
                             selector:(SEL)selector {
    return [[self alloc] initWithKey:key
                           ascending:ascending
                          comparator:comparatorSending(selector)];
}

+ (instancetype)sortDescriptorWithKey:(NSString*)key
                            ascending:(BOOL)ascending
                           comparator:(NSComparator)comparator {
    return [[self alloc] initWithKey:key ascending:ascending comparator:comparator];
}

- (instancetype)initWithKey:(NSString*)key ascending:(BOOL)ascending {
    return [self initWithKey:key
                   ascending:ascending
                  comparator:comparatorSending(@selector(compare:))];
}

- (instancetype)initWithKey:(NSString*)key
                  ascending:(BOOL)ascending
                 comparator:(NSComparator)comparator {
    if (!checkBlock(self, _cmd, comparator)) {
        return nil;
    }
    if ((self = [super init])) {
        _key = [key copy];
        _ascending = ascending;
        _comparator = comparator;
    }
    return self;
}

- (id)copyWithZone:(NSZone*)zone {
    return self;
}

- (NSComparisonResult)compareObject:(id)one toObject:(id)other {
    id left = _key != nil ? [one valueForKeyPath:_key] : one;
    id right = _key != nil ? [other valueForKeyPath:_key] : other;
    const NSInteger order = left != nil && right != nil
                                ? NSInteger{_comparator(left, right)}
                                : NSInteger{left != nil} - NSInteger{right != nil};
    return static_cast<NSComparisonResult>(_ascending ? order : -order);
}

@end

@implementation NSArray (NSSortDescriptorSorting)

- (NSArray*)sortedArrayUsingDescriptors:(NSArray*)descriptors {
    return [self sortedArrayUsingComparator:comparatorOf(descriptors)];
}

@end

@implementation NSMutableArray (NSSortDescriptorSorting)

- (void)sortUsingDescriptors:(NSArray*)descriptors {
    [self sortUsingComparator:comparatorOf(descriptors)];
}

@end

@implementation NSSet (NSSortDescriptorSorting)

- (NSArray*)sortedArrayUsingDescriptors:(NSArray*)descriptors {
    return [self.allObjects sortedArrayUsingDescriptors:descriptors];
}

@end
