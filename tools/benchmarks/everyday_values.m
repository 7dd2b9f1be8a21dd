// Everyday operations on numbers, strings and collections, under ARC.
#import "loops.h"

enum { many = 1000 };

/// Distinct numbers, in no order.
static int scrambled(int index) {
    return many + index * 7919 % 10007;
}

static NSArray* listOf(id (^item)(int index)) {
    NSMutableArray* list = [NSMutableArray array];
    for (int index = 0; index < many; index++) {
        [list addObject:item(index)];
    }
    return [list copy];
}

#define NUMBERS FIXTURE(NSArray*, numbers, listOf(^(int index) { return @(scrambled(index)); }))
#define WORDS                                                          \
    FIXTURE(NSArray*, words, listOf(^(int index) {                     \
        return [NSString stringWithFormat:@"word%d", scrambled(index)]; \
    }))

static NSString* repeated(NSString* piece) {
    return [listOf(^(int index) { return piece; }) componentsJoinedByString:@""];
}

ROW(boxInt, "Box and unbox an int", 1000) {
    COUNT_TRUE([@(step + many) intValue] == step + many);
}

ROW(boxDouble, "Box and unbox a double", 1000) {
    COUNT_TRUE([@(step + 0.1) doubleValue] > step);
}

ROW(arrayLiteral, "Array literal of 3", 1000) {
    WORDS;
    id first = words[0], second = words[1], third = words[2];
    COUNT_TRUE((@[ first, second, third ].count == 3));
}

ROW(arrayIndex, "Index an array", 1000) {
    WORDS;
    COUNT_TRUE(words[step % many] != nil);
}

ROW(arrayBuilt, "Build an array of 1,000", 1) {
    id item = [NSObject new];
    NSMutableArray* list = [NSMutableArray array];
    for (int index = 0; index < many * steps; index++) {
        [list addObject:item];
    }
    return list.count == many;
}

ROW(forIn, "for-in over 1,000", 5) {
    WORDS;
    int count = 0;
    REPEAT {
        for (id word in words) {
            count += word != nil;
        }
    }
    return count == many * steps;
}

ROW(blockOver, "enumerateObjectsUsingBlock: over 1,000", 5) {
    WORDS;
    __block int count = 0;
    REPEAT {
        [words enumerateObjectsUsingBlock:^(id word, NSUInteger index, BOOL* stop) { count++; }];
    }
    return count == many * steps;
}

ROW(indexOfObject, "indexOfObject: in 1,000", 5) {
    WORDS;
    NSString* last = [NSString stringWithFormat:@"word%d", scrambled(many - 1)];
    COUNT_TRUE([words indexOfObject:last] == many - 1);
}

ROW(sortStrings, "Sort 1,000 strings", 1) {
    WORDS;
    COUNT_TRUE([words sortedArrayUsingSelector:@selector(compare:)].count == many);
}

ROW(sortNumbers, "Sort 1,000 numbers", 1) {
    NUMBERS;
    COUNT_TRUE([[numbers sortedArrayUsingSelector:@selector(compare:)][0] intValue] == many);
}

ROW(dictionaryLiteral, "Dictionary literal of 3", 1000) {
    id item = [NSObject new];
    COUNT_TRUE((@{@"name" : item, @"age" : item, @"address" : item}.count == 3));
}

ROW(dictionaryGet, "Dictionary get", 1000) {
    WORDS;
    FIXTURE(NSDictionary*, table, [NSDictionary dictionaryWithObjects:words forKeys:words]);
    COUNT_TRUE(table[words[step % many]] != nil);
}

ROW(dictionarySet, "Dictionary set", 1000) {
    WORDS;
    NSMutableDictionary* table = [NSMutableDictionary dictionary];
    REPEAT { table[words[step]] = words; }
    return table.count == many;
}

ROW(setBuilt, "Build a set of 1,000", 1) {
    WORDS;
    NSMutableSet* set = [NSMutableSet set];
    for (id word in words) {
        [set addObject:word];
    }
    return set.count == many * steps;
}

ROW(stringWithFormat, "stringWithFormat:", 1000) {
    COUNT_TRUE(([NSString stringWithFormat:@"%@ is %d years old", @"Rex", step].length > 10));
}

ROW(stringAppend, "Append to a string", 1000) {
    NSMutableString* text = [NSMutableString string];
    REPEAT { [text appendString:@"woof "]; }
    return text.length == 5 * steps;
}

ROW(stringEqual, "isEqualToString:", 1000) {
    NSString* one = [NSString stringWithFormat:@"a dog of %d years", steps];
    NSString* other = [NSString stringWithFormat:@"a dog of %d years", steps];
    COUNT_TRUE([one isEqualToString:other]);
}

ROW(characterAtIndex, "characterAtIndex:", 1000) {
    FIXTURE(NSString*, text, repeated(@"woof"));
    COUNT_TRUE([text characterAtIndex:step * 4] == 'w');
}

ROW(characterAtIndexChinese, "The same, in Chinese text", 1000) {
    FIXTURE(NSString*, text, repeated(@"小狗汪汪"));
    COUNT_TRUE([text characterAtIndex:step * 4] == 0x5c0f);
}

ROW(splitWords, "Split 1,000 words", 1) {
    WORDS;
    FIXTURE(NSString*, text, [words componentsJoinedByString:@" "]);
    COUNT_TRUE([text componentsSeparatedByString:@" "].count == many);
}

ROW(utf8String, "UTF8String", 1000) {
    NSString* text = [NSString stringWithFormat:@"a dog of %d years", steps];
    COUNT_TRUE(text.UTF8String[0] == 'a');
}
