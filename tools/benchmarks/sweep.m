// Times the methods of strings and collections at two sizes, to find any that grows faster than it
// should. Each line of output has, between tabs: the name, the nanoseconds for a call at 1,000
// elements and at 10,000, the growth that it should have, and "ok" or "grows".
#import <Foundation/Foundation.h>

enum { smallSize = 1000, largeSize = 10 * smallSize };

// What the rows work on, all of size `n`. A row leaves them at that size.
static NSUInteger n, middle;
static NSArray *array, *equalArray, *shuffled, *words;
static NSMutableArray* queue;
static NSDictionary* dictionary;
static NSMutableDictionary* table;
static NSSet *set, *equalSet, *pair;
static NSMutableSet* bag;
static NSMutableOrderedSet* ordered;
static NSIndexSet* evens;
static NSMutableIndexSet* indexes;
static NSHashTable* weakSet;
static NSMapTable* map;
static NSPointerArray* pointers;
static NSMutableData* data;
static NSString *text, *equalText, *letter, *gap;
static NSMutableString* draft;
static NSData* json;

static void fillText(NSString* word) {
    letter = [word substringToIndex:1];
    gap = [word substringFromIndex:word.length - 1];
    text = [@"" stringByPaddingToLength:n withString:word startingAtIndex:0];
    draft = [text mutableCopy];
    equalText = [draft copy];
}

static void fill(NSUInteger size) {
    n = size;
    middle = n / 2;
    queue = [NSMutableArray array];
    indexes = [NSMutableIndexSet indexSet];
    weakSet = [NSHashTable weakObjectsHashTable];
    map = [NSMapTable strongToStrongObjectsMapTable];
    pointers = [NSPointerArray strongObjectsPointerArray];
    NSMutableArray* mixed = [NSMutableArray array];
    for (NSUInteger index = 0; index < n; ++index) {
        [queue addObject:@(index)];
        [mixed addObject:@(index * 7919 % n * 1e17 + 0.5)];
        [weakSet addObject:mixed.lastObject];
        [map setObject:@1 forKey:@(index)];
        [pointers addPointer:NULL];
        [indexes addIndex:index / 2 * 2];
    }
    array = [queue copy];
    equalArray = [queue copy];
    shuffled = mixed;
    words = [shuffled valueForKey:@"stringValue"];
    dictionary = [NSDictionary dictionaryWithObjects:array forKeys:array];
    table = [dictionary mutableCopy];
    set = [NSSet setWithArray:array];
    bag = [set mutableCopy];
    equalSet = [bag copy];
    pair = [NSSet setWithObjects:@-1, @-2, nil];
    ordered = [NSMutableOrderedSet orderedSetWithArray:array];
    evens = [indexes copy];
    data = [NSMutableData dataWithLength:n];
    json = [NSJSONSerialization dataWithJSONObject:words options:0 error:NULL];
}

static double cpuNanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1e9 + now.tv_nsec;
}

/// The least of three runs of a millisecond or more.
static double nanosecondsFor(void (^call)(void)) {
    double least = INFINITY;
    for (long calls = 1, runs = 0; runs < 3;) {
        const double start = cpuNanoseconds();
        for (long done = 0; done < calls; ++done) {
            @autoreleasepool {
                call();
            }
        }
        const double taken = cpuNanoseconds() - start;
        if (taken < 1e6) {
            calls *= 4;
        } else {
            least = MIN(least, taken / calls);
            ++runs;
        }
    }
    return least;
}

static NSMutableDictionary<NSString*, NSNumber*>* whenSmall;
static NSString* subject;

static void row(NSString* method, NSString* growth, void (^call)(void)) {
    NSString* name = [NSString stringWithFormat:@"%@ %@", subject, method];
    const double time = nanosecondsFor(call);
    if (n == smallSize) {
        whenSmall[name] = @(time);
        return;
    }
    // Caches are allowed a factor of four. A wrong power of n would be ten.
    const double small = whenSmall[name].doubleValue;
    const double allowed = 4 * ([growth isEqual:@"1"] ? 1 : [growth isEqual:@"n"] ? 10 : 13.4);
    printf("%s\t%.1f\t%.1f\t%s\t%s\n", name.UTF8String, small, time, growth.UTF8String,
           time > small * allowed ? "grows" : "ok");
}

#define CONSTANT(name, ...) \
    row(@name, @"1", ^{     \
        __VA_ARGS__;        \
    })
#define LINEAR(name, ...) \
    row(@name, @"n", ^{   \
        __VA_ARGS__;      \
    })
#define N_LOG_N(name, ...)    \
    row(@name, @"n log n", ^{ \
        __VA_ARGS__;          \
    })
#define FOR_EACH(collection)               \
    for (__unused id each in collection) { \
    }

// clang-format off
static void arrays(void) {
    subject = @"NSArray";
    CONSTANT("objectAtIndex:", (void)array[middle]);
    CONSTANT("firstObject, lastObject", [array firstObject], [array lastObject]);
    CONSTANT("objectEnumerator", [[queue objectEnumerator] nextObject]);
    CONSTANT("enumerateObjectsUsingBlock: that stops", [queue enumerateObjectsUsingBlock:^(__unused id each, __unused NSUInteger at, BOOL* stop) { *stop = YES; }]);
    CONSTANT("subarrayWithRange: of 2", [queue subarrayWithRange:NSMakeRange(middle, 2)]);
    CONSTANT("copy, hash", [[array copy] hash]);
    LINEAR("for-in", FOR_EACH(array));
    LINEAR("enumerateObjectsUsingBlock:", [queue enumerateObjectsUsingBlock:^(__unused id each, __unused NSUInteger at, __unused BOOL* stop){}]);
    LINEAR("reverseObjectEnumerator", FOR_EACH([array reverseObjectEnumerator]));
    LINEAR("indexOfObject:", [array indexOfObject:@-1]);
    LINEAR("indexOfObjectIdenticalTo:", [array indexOfObjectIdenticalTo:@-1]);
    LINEAR("indexesOfObjectsPassingTest:", [array indexesOfObjectsPassingTest:^BOOL(__unused id each, NSUInteger at, __unused BOOL* stop) { return at % 2; }]);
    LINEAR("isEqual:", [array isEqual:equalArray]);
    LINEAR("mutableCopy", (void)[array mutableCopy]);
    LINEAR("arrayByAddingObjectsFromArray:", [array arrayByAddingObjectsFromArray:array]);
    LINEAR("objectsAtIndexes:", [array objectsAtIndexes:evens]);
    LINEAR("componentsJoinedByString:", [words componentsJoinedByString:@"，"]);
    LINEAR("makeObjectsPerformSelector:", [array makeObjectsPerformSelector:@selector(self)]);
    LINEAR("description", [words description]);
    N_LOG_N("sortedArrayUsingSelector:", [words sortedArrayUsingSelector:@selector(compare:)]);
    N_LOG_N("sortedArrayUsingComparator:", [shuffled sortedArrayUsingComparator:^(id a, id b) { return [a compare:b]; }]);

    subject = @"NSMutableArray";
    CONSTANT("as a stack", [queue addObject:@1], [queue removeLastObject]);
    CONSTANT("as a queue", [queue addObject:@1], [queue removeObjectAtIndex:0]);
    CONSTANT("as a queue, backwards", [queue insertObject:@1 atIndex:0], [queue removeLastObject]);
    CONSTANT("removeObjectsInRange: at the front", [queue addObjectsFromArray:@[ @1, @2 ]], [queue removeObjectsInRange:NSMakeRange(0, 2)]);
    CONSTANT("exchangeObjectAtIndex:withObjectAtIndex:", [queue exchangeObjectAtIndex:0 withObjectAtIndex:middle]);
    LINEAR("removeObjectsAtIndexes:, insertObjects:atIndexes:", NSArray* taken = [queue objectsAtIndexes:evens]; [queue removeObjectsAtIndexes:evens]; [queue insertObjects:taken atIndexes:evens]);
    LINEAR("removeObjectsInRange:", [[array mutableCopy] removeObjectsInRange:NSMakeRange(middle / 2, middle)]);
    LINEAR("removeObject:", [[queue mutableCopy] removeObject:@1]);
    LINEAR("removeObjectsInArray:", [[array mutableCopy] removeObjectsInArray:array]);
    LINEAR("setArray:", [queue setArray:array]);
    N_LOG_N("sortUsingSelector:", [[shuffled mutableCopy] sortUsingSelector:@selector(compare:)]);
}

static void tables(void) {
    subject = @"NSDictionary";
    CONSTANT("objectForKey:", (void)dictionary[@(middle)]);
    CONSTANT("setObject:forKey:", table[@(middle)] = @1);
    CONSTANT("two keys removed and added", for (id key in @[ @0, @1 ]) { table[key] = nil; table[key] = @1; });
    CONSTANT("oldest key moved to the end", id key = [[table keyEnumerator] nextObject]; table[key] = nil; table[key] = @1);
    LINEAR("for-in", FOR_EACH(table));
    LINEAR("enumerateKeysAndObjectsUsingBlock:", [table enumerateKeysAndObjectsUsingBlock:^(__unused id key, __unused id value, __unused BOOL* stop){}]);
    LINEAR("allKeys, allValues", [table allKeys], [table allValues]);
    LINEAR("allKeysForObject:", [table allKeysForObject:@1]);
    LINEAR("mutableCopy, isEqual:", [[dictionary mutableCopy] isEqual:dictionary]);
    LINEAR("addEntriesFromDictionary:", [table addEntriesFromDictionary:dictionary]);
    LINEAR("removeObjectsForKeys:", [[dictionary mutableCopy] removeObjectsForKeys:array]);

    subject = @"NSSet";
    CONSTANT("member:", [set member:@(middle)]);
    CONSTANT("anyObject removed and added", id any = [bag anyObject]; [bag removeObject:any]; [bag addObject:any]);
    CONSTANT("against a small set", [set intersectsSet:pair], [set isSubsetOfSet:pair], [pair isSubsetOfSet:set]);
    CONSTANT("unionSet:, minusSet: a small set", [bag unionSet:pair], [bag minusSet:pair]);
    LINEAR("setWithArray: of large reals", [NSSet setWithArray:shuffled]);
    LINEAR("setWithArray: of strings", [NSSet setWithArray:words]);
    LINEAR("isEqual:", [set isEqual:equalSet]);
    LINEAR("intersectSet:", [bag intersectSet:set]);
    LINEAR("setByAddingObjectsFromSet:", [set setByAddingObjectsFromSet:equalSet]);

    subject = @"NSOrderedSet";
    CONSTANT("indexOfObject:", [ordered indexOfObject:@(middle)]);
    CONSTANT("as a queue", id first = ordered[0]; [ordered removeObject:first]; [ordered addObject:first]);
    CONSTANT("array", (void)ordered.array[middle]);
    LINEAR("for-in", FOR_EACH(ordered));
    LINEAR("removeObjectsInArray:", [[ordered mutableCopy] removeObjectsInArray:array]);

    subject = @"NSIndexSet";
    CONSTANT("count, containsIndex:", [indexes count], [indexes containsIndex:middle]);
    CONSTANT("removeIndex:, addIndex:", [indexes removeIndex:0], [indexes addIndex:0]);
    N_LOG_N("enumerateIndexesUsingBlock:", [indexes enumerateIndexesUsingBlock:^(__unused NSUInteger at, __unused BOOL* stop){}]);
    N_LOG_N("removeIndexes:, addIndexes:", [indexes removeIndexes:evens], [indexes addIndexes:evens]);

    subject = @"NSHashTable, weak,";
    CONSTANT("removeObject:, addObject:", [weakSet removeObject:shuffled[0]], [weakSet addObject:shuffled[0]]);
    LINEAR("count", [weakSet count]);
    LINEAR("for-in", FOR_EACH(weakSet));
    subject = @"NSMapTable";
    CONSTANT("count, objectForKey:, setObject:forKey:", [map count], [map setObject:[map objectForKey:@1] forKey:@2]);
    subject = @"NSPointerArray";
    CONSTANT("as a queue", [pointers addPointer:NULL], [pointers removePointerAtIndex:0]);
    subject = @"NSData";
    CONSTANT("appendBytes:length:, setLength:", [data appendBytes:"a" length:1], data.length = n);
    subject = @"NSJSONSerialization";
    LINEAR("reading", [NSJSONSerialization JSONObjectWithData:json options:0 error:NULL]);
    LINEAR("writing", [NSJSONSerialization dataWithJSONObject:words options:0 error:NULL]);
}

static void strings(NSString* kind, NSString* word) {
    fillText(word);
    subject = kind;
    NSCharacterSet* gaps = [NSCharacterSet characterSetWithCharactersInString:gap];
    CONSTANT("length, characterAtIndex:", [text characterAtIndex:text.length - 1]);
    CONSTANT("substringWithRange: of 2", [draft substringWithRange:NSMakeRange(middle, 2)]);
    CONSTANT("hasPrefix:, hasSuffix:", [draft hasPrefix:letter], [draft hasSuffix:letter]);
    CONSTANT("rangeOfString: that is near", [draft rangeOfString:gap options:0 range:NSMakeRange(middle, middle)]);
    CONSTANT("rangeOfComposedCharacterSequenceAtIndex:", [text rangeOfComposedCharacterSequenceAtIndex:middle]);
    CONSTANT("copy, hash, UTF8String", [[text copy] hash], [text UTF8String]);
    CONSTANT("appendString:, deleteCharactersInRange:", [draft appendString:letter], [draft deleteCharactersInRange:NSMakeRange(n, 1)]);
    CONSTANT("replaceCharactersInRange:withString:", [draft replaceCharactersInRange:NSMakeRange(0, 1) withString:letter]);
    LINEAR("isEqual:", [text isEqual:equalText]);
    LINEAR("compare:", [text compare:equalText]);
    LINEAR("caseInsensitiveCompare:", [text caseInsensitiveCompare:equalText]);
    LINEAR("containsString:", [text containsString:@"absent"]);
    LINEAR("rangeOfString:options:", [text rangeOfString:@"absent" options:NSCaseInsensitiveSearch | NSBackwardsSearch]);
    LINEAR("uppercaseString, capitalizedString", [text uppercaseString], [text capitalizedString]);
    LINEAR("stringByAppendingString:", [text stringByAppendingString:text]);
    LINEAR("stringWithFormat:", [NSString stringWithFormat:@"%@!", text]);
    LINEAR("stringByReplacingOccurrencesOfString:withString:", [text stringByReplacingOccurrencesOfString:gap withString:@"--"]);
    LINEAR("componentsSeparatedByString:", [text componentsSeparatedByString:gap]);
    LINEAR("componentsSeparatedByCharactersInSet:", [text componentsSeparatedByCharactersInSet:gaps]);
    LINEAR("dataUsingEncoding:", [draft dataUsingEncoding:NSUTF8StringEncoding]);
    LINEAR("scanned", NSScanner* scanner = [NSScanner scannerWithString:text]; while ([scanner scanUpToString:gap intoString:NULL]) { [scanner scanString:gap intoString:NULL]; });
}
// clang-format on

int main(void) {
    whenSmall = [NSMutableDictionary new];
    for (NSUInteger size = smallSize; size <= largeSize; size *= 10) {
        @autoreleasepool {
            fill(size);
            arrays();
            tables();
            strings(@"NSString, ASCII,", @"word,");
            strings(@"NSString, Chinese,", @"你好世界，");
        }
    }
}
