// The class clusters, mutation in loops, and the collections that only Objective-C has.
// flags: -Wno-nonnull -Wno-objc-redundant-literal-use -fobjc-arc-exceptions

#import <Foundation/Foundation.h>
#import <objc/runtime.h>

#if !NS_BLOCKS_AVAILABLE || !TARGET_OS_MAC || __MAC_OS_X_VERSION_MIN_REQUIRED < __MAC_10_7
#error "libraries would take the wrong branch"
#endif

#define SHOW(...) puts([@[ __VA_ARGS__ ] componentsJoinedByString:@" | "].UTF8String)
#define LIST(...) [(__VA_ARGS__) componentsJoinedByString:@" "]
#define CLASS(...) @(object_getClassName(__VA_ARGS__))
#define REFUSED(...)                     \
    @try {                               \
        __VA_ARGS__;                     \
        puts("not refused");             \
    } @catch (NSException * exception) { \
        SHOW(exception.name);            \
    }

/// Has only the primitives, and only the initializer that Apple asks for.
@interface Ledger : NSMutableDictionary
@end

@implementation Ledger {
    NSMutableDictionary* _entries;
}
- (instancetype)initWithCapacity:(NSUInteger)capacity {
    self = [super init];
    _entries = [NSMutableDictionary dictionaryWithCapacity:capacity];
    return self;
}
- (NSUInteger)count {
    return _entries.count;
}
- (id)objectForKey:(id)key {
    return _entries[key];
}
- (NSEnumerator*)keyEnumerator {
    return [_entries keyEnumerator];
}
- (void)setObject:(id)object forKey:(id<NSCopying>)key {
    _entries[key] = object;
}
- (void)removeObjectForKey:(id)key {
    _entries[key] = nil;
}
@end

@interface Notebook : NSCoder
@property NSMutableDictionary* pages;
@end

@implementation Notebook
- (void)encodeObject:(id)object forKey:(NSString*)key {
    _pages[key] = object;
}
- (id)decodeObjectForKey:(NSString*)key {
    return _pages[key];
}
@end

@implementation NSMutableArray (Guard)
- (void)guarded_insertObject:(id)object atIndex:(NSUInteger)index {
    [self guarded_insertObject:object != nil ? object : @"caught" atIndex:index];
}
@end

static void clusters(void) {
    SHOW(CLASS([NSArray alloc]), CLASS(@[]), CLASS(@[ @1 ]), CLASS(@[ @1, @2 ]),
         CLASS([NSMutableArray new]), CLASS([[[@[ @1 ] class] alloc] init]));
    SHOW(CLASS([NSMutableDictionary alloc]), CLASS(@{}),
         CLASS(
             @{@1 : @2}),
         CLASS([NSSet setWithObject:@1]));
    SHOW(CLASS([NSString alloc]), CLASS([NSString new]), CLASS([NSString stringWithString:@"a"]),
         CLASS([NSString stringWithFormat:@"abcdefghi"]),
         CLASS([NSString stringWithFormat:@"abcdefghij"]), CLASS([NSNumber alloc]), CLASS(@YES),
         CLASS(@1));

    Ledger* ledger = [Ledger dictionary];
    ledger [[NSObject class]] = @1;
    SHOW(ledger [[NSObject class]], [Ledger dictionaryWithDictionary:@{@"a" : @2}][@"a"]);

    Class growing = objc_getClass("__NSArrayM");
    method_exchangeImplementations(
        class_getInstanceMethod(growing, @selector(insertObject:atIndex:)),
        class_getInstanceMethod(growing, @selector(guarded_insertObject:atIndex:)));
    NSMutableArray* guarded = [NSMutableArray array];
    [guarded addObject:nil];
    SHOW(LIST(guarded));
}

/// Whichever step removes the last element, the loop either notices or has seen them all.
static void mutation(void) {
    for (Class cls in @[
             [NSMutableArray class], [NSMutableSet class], [NSMutableOrderedSet class],
             [NSHashTable class]
         ]) {
        int missed = 0;
        for (int count = 2; count < 35; ++count) {
            id collection = [cls new];
            for (int each = 1; each <= count; ++each) {
                [collection addObject:@(each)];
            }
            @try {
                for (NSNumber* each in collection) {
                    [each intValue] == count - 1 ? [collection removeObject:@(count)] : (void)0;
                }
                ++missed;
            } @catch (NSException* exception) {
            }
        }
        SHOW(cls, @(missed));
    }
}

static void pointerCollections(void) {
    NSHashTable* listeners = [NSHashTable weakObjectsHashTable];
    NSMapTable* owners = [NSMapTable weakToStrongObjectsMapTable];
    NSMapTable* names = [NSMapTable strongToWeakObjectsMapTable];
    NSPointerArray* row = [NSPointerArray weakObjectsPointerArray];
    NSObject* kept = [NSObject new];
    __weak id firstValue;
    for (int count = 0; count < 20; ++count) {
        @autoreleasepool {
            NSObject* object = count == 7 ? kept : [NSObject new];
            NSObject* value = [NSObject new];
            firstValue = count == 0 ? value : firstValue;
            [listeners addObject:object];
            [owners setObject:value forKey:object];
            [names setObject:object forKey:@(count % 10 == 7 ? count : 0)];
            [row addPointer:(__bridge void*)object];
        }
    }
    SHOW(@(listeners.count), @(listeners.anyObject == kept),
         @([[listeners copy] containsObject:kept]), @(owners.count), @(firstValue == nil),
         LIST(names.keyEnumerator.allObjects), @(row.count), @(row.allObjects.count));
    [row compact];
    row.count = 2;
    SHOW(@([row pointerAtIndex:0] == (__bridge void*)kept), @([row pointerAtIndex:1] == NULL));
    REFUSED([row removePointerAtIndex:2]);
    REFUSED([NSHashTable hashTableWithOptions:3]);

    NSMutableString* word = [@"a word of some length" mutableCopy];
    NSHashTable* byAddress = [NSHashTable hashTableWithOptions:NSHashTableObjectPointerPersonality];
    [byAddress addObject:word];
    NSMapTable* copying = [NSMapTable mapTableWithKeyOptions:NSMapTableCopyIn valueOptions:0];
    [copying setObject:@1 forKey:word];
    [copying setObject:@2 forKey:word];
    SHOW(@([byAddress containsObject:word]), @([byAddress containsObject:[word copy]]));
    [word setString:@"changed"];
    printf("%s", copying.description.UTF8String);

    const NSPointerFunctionsOptions integers =
        NSPointerFunctionsOpaqueMemory | NSPointerFunctionsIntegerPersonality;
    NSMapTable* squares = [NSMapTable mapTableWithKeyOptions:integers valueOptions:integers];
    NSMapInsert(squares, (void*)4, (void*)16);
    SHOW(@((long)NSMapGet(squares, (void*)4)), @((long)NSMapGet(squares, (void*)8)));

    NSCache* cache = [NSCache new];
    cache.countLimit = 2;
    for (id key in @[ @"a", @"b", @"c" ]) {
        [cache setObject:key forKey:key];
    }
    SHOW(@([cache objectForKey:@"a"] == nil), [cache objectForKey:@"b"]);
}

static void orderedSets(void) {
    NSMutableOrderedSet* set = [NSMutableOrderedSet orderedSet];
    NSMutableArray* model = [NSMutableArray array];
    NSArray* live = set.array;
    NSSet* liveSet = set.set;
    unsigned seed = 1;
    int wrong = 0;
    for (int step = 0; step < 2000; ++step) {
        NSNumber* number = @(rand_r(&seed) % 20);
        const NSUInteger index = rand_r(&seed) % (model.count + 1);
        wrong += [set indexOfObject:number] != [model indexOfObject:number];
        if ([model containsObject:number]) {
            [set addObject:number];
            [set removeObject:number];
            [model removeObject:number];
        } else if (step % 3 == 0) {
            set[index] = model[index] = number;
        } else {
            [set insertObject:number atIndex:index];
            [model insertObject:number atIndex:index];
        }
        NSSet* members = [NSSet setWithArray:model];
        wrong += ![live isEqual:model] || ![liveSet isEqual:members] || ![members isEqual:liveSet];
        wrong += liveSet.allObjects.count != model.count || [[liveSet copy] count] != model.count;
    }
    set = [NSMutableOrderedSet orderedSetWithObjects:@3, @1, @3, @2, @5, nil];
    [set minusOrderedSet:[NSOrderedSet orderedSetWithObject:@5]];
    NSOrderedSet* before = [set copy];
    [set sortUsingComparator:^(id one, id other) {
        return [one compare:other];
    }];
    SHOW(@(wrong), LIST(before.array), LIST(set.reversedOrderedSet.array), @([set isEqual:before]));
    REFUSED((void)set[3]);

    NSCountedSet* votes = [NSCountedSet setWithArray:@[ @"a", @"b", @"a" ]];
    [votes removeObject:@"b"];
    SHOW(@(votes.count), @([[votes copy] countForObject:@"a"]), @([votes countForObject:@"b"]));
}

static void walkingAndSorting(void) {
    NSArray* people = @[
        @{@"name" : @"Cy",
          @"age" : @3},
        @{@"name" : @"Al",
          @"age" : @3},
        @{@"name" : @"Bo"},
        @{@"name" : @"Di",
          @"age" : @9}
    ];
    NSArray* order = @[
        [NSSortDescriptor sortDescriptorWithKey:@"age" ascending:NO],
        [NSSortDescriptor sortDescriptorWithKey:@"name" ascending:YES]
    ];
    SHOW(LIST([[people sortedArrayUsingDescriptors:order] valueForKey:@"name"]),
         @([people indexOfObjectWithOptions:NSEnumerationReverse
                                passingTest:^BOOL(id person, NSUInteger index, BOOL* stop) {
                                    *stop = index == 0;
                                    return [person[@"age"] isEqual:@3];
                                }]));

    NSMutableDictionary* ages = [@{@"a" : @2, @"b" : @1, @"c" : @2} mutableCopy];
    SHOW(LIST([ages allKeysForObject:@2]),
         LIST([ages objectsForKeys:@[ @"b", @"z" ] notFoundMarker:@"-"]),
         LIST([ages keysSortedByValueUsingComparator:^(id one, id other) {
             return [one compare:other];
         }]));
    [ages enumerateKeysAndObjectsUsingBlock:^(id key, id age, BOOL* stop) {
        [ages removeAllObjects];
        SHOW(key, age);
        *stop = [key isEqual:@"b"];
    }];

    NSArray* shallow = @[ [NSMutableString stringWithString:@"before"] ];
    NSArray* deep = [[NSArray alloc] initWithArray:shallow copyItems:YES];
    [shallow[0] setString:@"after"];
    Notebook* notebook = [Notebook new];
    notebook.pages = ages;
    [notebook encodeInteger:7 forKey:@"n"];
    SHOW(deep[0], @([notebook decodeDoubleForKey:@"n"]), @([notebook containsValueForKey:@"m"]));
    REFUSED([[NSCoder new] encodeBool:YES forKey:@"n"]);
}

static void addNumber(const void* number, void* total) {
    *(long*)total += [(__bridge NSNumber*)number longValue];
}

static void addPointer(const void* key, const void* value, void* total) {
    *(long*)total += (long)key * (long)value;
}

static void coreFoundation(void) {
    long total = 0;
    NSArray* numbers = @[ @1, @20, @300 ];
    CFArrayApplyFunction((__bridge CFArrayRef)numbers,
                         CFRangeMake(1, CFArrayGetCount((__bridge CFArrayRef)numbers) - 1),
                         addNumber, &total);
    NSDictionary* plain = @{@"none" : NSNull.null};
    SHOW(@(total),
         @(CFDictionaryGetValue((__bridge CFDictionaryRef)plain, CFSTR("none")) == kCFNull),
         @((id)kCFNull == NSNull.null));

    CFMutableDictionaryRef raw = CFDictionaryCreateMutable(NULL, 0, NULL, NULL);
    CFDictionarySetValue(raw, (void*)2, (void*)3);
    CFDictionarySetValue(raw, (void*)2, (void*)5);
    CFDictionarySetValue(raw, (void*)7, (void*)100);
    total = 0;
    CFDictionaryApplyFunction(raw, addPointer, &total);
    CFDictionaryRemoveValue(raw, (void*)7);
    SHOW(@(total), @(CFDictionaryGetCount(raw)));
    CFRelease(raw);

    CFMutableDictionaryRef owner = CFDictionaryCreateMutable(
        NULL, 0, &kCFTypeDictionaryKeyCallBacks, &kCFTypeDictionaryValueCallBacks);
    __weak id weak;
    @autoreleasepool {
        id value = [NSObject new];
        weak = value;
        CFDictionarySetValue(owner, (__bridge void*)[@"key" mutableCopy], (__bridge void*)value);
    }
    @autoreleasepool {
        SHOW(@(weak != nil), @(CFDictionaryGetValue(owner, CFSTR("key")) == (__bridge void*)weak));
    }
    CFRelease(owner);
    SHOW(@(weak != nil));
}

/// As Xcode writes the stubs of a protocol.
@interface Stubbed : NSObject <NSCoding>
@end

@implementation Stubbed
- (void)encodeWithCoder:(nonnull NSCoder*)coder {
}
- (nullable instancetype)initWithCoder:(nonnull NSCoder*)coder {
    return [super init];
}
@end

static void settings(void) {
    NSUserDefaults* defaults = NSUserDefaults.standardUserDefaults;
    [defaults registerDefaults:@{@"legs" : @4}];
    [defaults setInteger:3 forKey:@"legs"];
    NSString* chosen = [defaults stringForKey:@"legs"];
    [defaults removeObjectForKey:@"legs"];
    NSMutableString* name = [@"Rex" mutableCopy];
    [defaults setObject:@[ name ] forKey:@"names"];
    [name appendString:@"!"];
    REFUSED([defaults setObject:@[ [NSObject new] ] forKey:@"names"]);
    SHOW(chosen, @([defaults integerForKey:@"legs"]), LIST([defaults valueForKey:@"names"]),
         @([defaults boolForKey:@"names"]));
}

int main(void) {
    @autoreleasepool {
        mutation();
        pointerCollections();
        orderedSets();
        walkingAndSorting();
        clusters();
        coreFoundation();
        settings();
    }
}
