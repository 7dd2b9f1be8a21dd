// A set is kept as the code points at which membership changes: {'a', 'd'} is a, b and c.
#import <Foundation/NSCharacterSet.h>

#import <objc/runtime.h>

#include <algorithm>

#include "frameworks/Foundation/support.hpp"
#include "frameworks/internals.hpp"

using namespace miniobjc::frameworks;

namespace {

using Edges = std::vector<NSUInteger>;
constexpr NSUInteger codePointCount = 0x110000;

bool covers(const Edges& edges, NSUInteger point) {
    return (std::upper_bound(edges.begin(), edges.end(), point) - edges.begin()) % 2 == 1;
}

/// The ranges ascend, and may touch but not overlap.
Edges edgesOf(const std::vector<NSRange>& ranges) {
    Edges edges;
    for (const NSRange range : ranges) {
        for (const NSUInteger edge : {range.location, NSMaxRange(range)}) {
            !edges.empty() && edges.back() == edge ? edges.pop_back() : edges.push_back(edge);
        }
    }
    return edges;
}

/// The code points for which `keeps(is in one, is in the other)`.
Edges combined(const Edges& one, const Edges& other, bool (*keeps)(bool, bool)) {
    Edges candidates;
    std::set_union(one.begin(), one.end(), other.begin(), other.end(),
                   std::back_inserter(candidates));
    Edges edges;
    for (const NSUInteger point : candidates) {
        if (keeps(covers(one, point), covers(other, point)) != (edges.size() % 2 == 1)) {
            edges.push_back(point);
        }
    }
    return edges;
}

constexpr auto either = [](bool one, bool other) { return one || other; };
constexpr auto both = [](bool one, bool other) { return one && other; };
constexpr auto onlyFirst = [](bool one, bool other) { return one && !other; };

struct CodePoint {
    UTF32Char value;
    NSRange units;
};

/// The first in `range`, or the last. Half of a pair stands for itself.
CodePoint codePointAtEdge(NSString* string, NSRange range, bool isLast) {
    const NSUInteger edge = isLast ? NSMaxRange(range) - 1 : range.location;
    const unichar unit = [string characterAtIndex:edge];
    if (unit >> 11 == 0x1b && range.length > 1) {
        const NSUInteger start = isLast ? edge - 1 : edge;
        const unichar high = [string characterAtIndex:start];
        const unichar low = [string characterAtIndex:start + 1];
        if (high >> 10 == 0x36 && low >> 10 == 0x37) {
            return {0x10000 + ((high & 0x3ffU) << 10 | (low & 0x3ffU)), {start, 2}};
        }
    }
    return {unit, {edge, 1}};
}

}  // namespace

NSRange miniobjc::frameworks::findCharacter(NSString* string, NSRange range, NSCharacterSet* set,
                                            bool isMember, NSStringCompareOptions options) {
    const bool isBackwards = (options & NSBackwardsSearch) != 0;
    while (range.length > 0) {
        const CodePoint point = codePointAtEdge(string, range, isBackwards);
        if ([set longCharacterIsMember:point.value] == isMember) {
            return point.units;
        }
        range.location += isBackwards ? 0 : point.units.length;
        range.length -= (options & NSAnchoredSearch) != 0 ? range.length : point.units.length;
    }
    return {NSNotFound, 0};
}

@implementation NSCharacterSet {
@package
    Edges _edges;
}

static id newSet(Class cls, Edges edges) NS_RETURNS_RETAINED {
    NSCharacterSet* set = [cls new];
    set->_edges = std::move(edges);
    return set;
}

static Edges edgesOf(const char16_t* pattern) {
    return edgesOf(miniobjc::runtime::codePointsOf(pattern));
}

/// ICU is asked once for each.
#define PREDEFINED(name, pattern)                                 \
    +(instancetype)name {                                         \
        static const Edges& edges = *new Edges(edgesOf(pattern)); \
        return newSet(self, edges);                               \
    }

PREDEFINED(alphanumericCharacterSet, u"[[:L:][:M:][:N:]]")
PREDEFINED(controlCharacterSet, u"[[:Cc:][:Cf:]]")
PREDEFINED(decimalDigitCharacterSet, u"[:Nd:]")
PREDEFINED(letterCharacterSet, u"[[:L:][:M:]]")
PREDEFINED(lowercaseLetterCharacterSet, u"[:Ll:]")
PREDEFINED(newlineCharacterSet, uR"([\x0a-\x0d\x85[:Zl:][:Zp:]])")
PREDEFINED(punctuationCharacterSet, u"[:P:]")
PREDEFINED(symbolCharacterSet, u"[:S:]")
PREDEFINED(uppercaseLetterCharacterSet, u"[[:Lu:][:Lt:]]")
PREDEFINED(whitespaceAndNewlineCharacterSet, uR"([\x09-\x0d\x85[:Z:]])")
PREDEFINED(whitespaceCharacterSet, uR"([\x09[:Zs:]])")

+ (instancetype)characterSetWithCharactersInString:(NSString*)string {
    if (!checkInstance(self, _cmd, string, NSString.class)) {
        return nil;
    }
    std::vector<NSRange> points;
    for (NSRange rest{0, string.length}; rest.length > 0;) {
        const CodePoint point = codePointAtEdge(string, rest, false);
        points.push_back({point.value, 1});
        rest = {NSMaxRange(point.units), rest.length - point.units.length};
    }
    std::sort(points.begin(), points.end(),
              [](NSRange one, NSRange other) { return one.location < other.location; });
    points.erase(std::unique(points.begin(), points.end(), NSEqualRanges), points.end());
    return newSet(self, edgesOf(points));
}

+ (instancetype)characterSetWithRange:(NSRange)range {
    return checkRange(self, _cmd, range, codePointCount) ? newSet(self, edgesOf(std::vector{range}))
                                                         : nil;
}

- (id)copyWithZone:(NSZone*)zone {
    return object_getClass(self) == NSCharacterSet.class ? self
                                                         : newSet(NSCharacterSet.class, _edges);
}

- (id)mutableCopyWithZone:(NSZone*)zone {
    return newSet(NSMutableCharacterSet.class, _edges);
}

- (NSCharacterSet*)invertedSet {
    return newSet(NSCharacterSet.class, combined({0, codePointCount}, _edges, onlyFirst));
}

- (BOOL)characterIsMember:(unichar)character {
    return covers(_edges, character);
}

- (BOOL)longCharacterIsMember:(UTF32Char)character {
    return covers(_edges, character);
}

- (BOOL)isSupersetOfSet:(NSCharacterSet*)set {
    return checkInstance(self, _cmd, set, NSCharacterSet.class) &&
           combined(set->_edges, _edges, onlyFirst).empty();
}

- (BOOL)isEqual:(id)object {
    return isInstance(object, NSCharacterSet.class) &&
           static_cast<NSCharacterSet*>(object)->_edges == _edges;
}

- (NSUInteger)hash {
    return _edges.empty() ? 0 : _edges.front() + _edges.back() * _edges.size();
}

@end

@implementation NSMutableCharacterSet

static void combine(NSCharacterSet* self, SEL selector, NSCharacterSet* other,
                    bool (*keeps)(bool, bool)) {
    if (checkInstance(self, selector, other, NSCharacterSet.class)) {
        self->_edges = combined(self->_edges, other->_edges, keeps);
    }
}

- (void)addCharactersInRange:(NSRange)range {
    combine(self, _cmd, [NSCharacterSet characterSetWithRange:range], either);
}

- (void)addCharactersInString:(NSString*)string {
    combine(self, _cmd, [NSCharacterSet characterSetWithCharactersInString:string], either);
}

- (void)removeCharactersInRange:(NSRange)range {
    combine(self, _cmd, [NSCharacterSet characterSetWithRange:range], onlyFirst);
}

- (void)removeCharactersInString:(NSString*)string {
    combine(self, _cmd, [NSCharacterSet characterSetWithCharactersInString:string], onlyFirst);
}

- (void)formUnionWithCharacterSet:(NSCharacterSet*)set {
    combine(self, _cmd, set, either);
}

- (void)formIntersectionWithCharacterSet:(NSCharacterSet*)set {
    combine(self, _cmd, set, both);
}

- (void)invert {
    _edges = combined({0, codePointCount}, _edges, onlyFirst);
}

@end

@implementation NSString (NSCharacterSet)

- (NSRange)rangeOfCharacterFromSet:(NSCharacterSet*)set {
    return [self rangeOfCharacterFromSet:set options:0];
}

- (NSRange)rangeOfCharacterFromSet:(NSCharacterSet*)set options:(NSStringCompareOptions)options {
    return [self rangeOfCharacterFromSet:set options:options range:{0, self.length}];
}

- (NSRange)rangeOfCharacterFromSet:(NSCharacterSet*)set
                           options:(NSStringCompareOptions)options
                             range:(NSRange)range {
    if (!checkInstance(self, _cmd, set, NSCharacterSet.class) ||
        !checkRange(self, _cmd, range, self.length)) {
        return {NSNotFound, 0};
    }
    return findCharacter(self, range, set, true, options);
}

- (NSString*)stringByTrimmingCharactersInSet:(NSCharacterSet*)set {
    if (!checkInstance(self, _cmd, set, NSCharacterSet.class)) {
        return nil;
    }
    const NSRange first = findCharacter(self, {0, self.length}, set, false, 0);
    const NSRange last = findCharacter(self, {0, self.length}, set, false, NSBackwardsSearch);
    return first.length > 0 ? [self substringWithRange:NSUnionRange(first, last)] : @"";
}

- (NSArray*)componentsSeparatedByCharactersInSet:(NSCharacterSet*)set {
    if (!checkInstance(self, _cmd, set, NSCharacterSet.class)) {
        return nil;
    }
    NSMutableArray* parts = [NSMutableArray new];
    NSUInteger start = 0;
    for (NSRange gap;
         (gap = findCharacter(self, {start, self.length - start}, set, true, 0)).length > 0;) {
        [parts addObject:[self substringWithRange:{start, gap.location - start}]];
        start = NSMaxRange(gap);
    }
    [parts addObject:[self substringFromIndex:start]];
    return [parts copy];
}

@end
