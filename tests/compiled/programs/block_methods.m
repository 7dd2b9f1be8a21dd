// The methods of the collections that take a block, blocks in collections, and misuse.
// flags: -Wno-nonnull -fobjc-arc-exceptions

#import <Foundation/Foundation.h>
#import <objc/runtime.h>

static void print(NSArray* array) {
    puts([array componentsJoinedByString:@" "].UTF8String);
}

static void printRefusal(void (^misuse)(void)) {
    @try {
        misuse();
    } @catch (NSException* exception) {
        puts(exception.reason.UTF8String);
    }
}

static void enumerate(void) {
    NSMutableArray* letters = [@[ @"a", @"b", @"c" ] mutableCopy];
    [letters enumerateObjectsUsingBlock:^(NSString* letter, NSUInteger index, BOOL* stop) {
        printf("%lu %s\n", index, letter.UTF8String);
        [letters removeAllObjects];
        *stop = index == 1;
    }];

    __block int sum = 0;
    [[NSSet setWithArray:@[ @1, @2, @2, @4 ]] enumerateObjectsUsingBlock:^(id number, BOOL* stop) {
        sum += [number intValue];
        *stop = NO;
    }];
    printf("sum %d\n", sum);

    [@{@"one" : @1,
       @"two" : @2} enumerateKeysAndObjectsUsingBlock:^(id key, id value, BOOL* stop) {
        print(@[ key, value ]);
        *stop = YES;
    }];

    NSIndexSet* vast = [NSIndexSet indexSetWithIndexesInRange:NSMakeRange(5, 1UL << 60)];
    [vast enumerateIndexesUsingBlock:^(NSUInteger index, BOOL* stop) {
        printf("index %lu\n", index);
        *stop = index == 6;
    }];
}

static void searchAndSort(void) {
    NSArray* words = @[ @"ccc", @"bb", @"a", @"aa" ];
    BOOL (^hasTwoLetters)(id, NSUInteger, BOOL*) = ^BOOL(id word, NSUInteger index, BOOL* stop) {
        *stop = index == 100;
        return [word length] == 2;
    };
    NSIndexSet* all = [words indexesOfObjectsPassingTest:hasTwoLetters];
    printf("first %lu, all %lu to %lu, none %d\n", [words indexOfObjectPassingTest:hasTwoLetters],
           all.firstIndex, all.lastIndex,
           [@[] indexOfObjectPassingTest:hasTwoLetters] == (NSUInteger)NSNotFound);

    print([words sortedArrayUsingComparator:^(NSString* one, NSString* other) {
        return [@(one.length) compare:@(other.length)];
    }]);
    NSMutableArray* changing = [words mutableCopy];
    [changing sortUsingComparator:^(NSString* one, NSString* other) {
        return [one compare:other];
    }];
    print(changing);
}

static void keepBlocks(void) {
    NSMutableArray* actions = [NSMutableArray array];
    for (int i = 0; i < 2; ++i) {
        [actions addObject:^{
            printf("action %d\n", i);
        }];
    }
    for (void (^action)(void) in actions) {
        action();
    }
    print(actions);
    printf("copyable %d\n", [actions[0] conformsToProtocol:@protocol(NSCopying)]);
}

static void misuse(void) {
    printRefusal(^{
        [@[] enumerateObjectsUsingBlock:nil];
    });
    printRefusal(^{
        imp_implementationWithBlock([NSObject new]);
    });
    printRefusal(^{
        dispatch_async(dispatch_get_main_queue(), nil);
    });
    printRefusal(^{
        dispatch_group_leave(dispatch_group_create());
    });
}

int main(void) {
    @autoreleasepool {
        enumerate();
        searchAndSort();
        keepBlocks();
        misuse();
    }
}
