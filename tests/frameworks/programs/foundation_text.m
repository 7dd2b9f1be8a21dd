// Strings, character sets, scanners, data and JSON.
// flags: -Wno-nonnull -Wno-objc-circular-container -fobjc-arc-exceptions

#import <Foundation/Foundation.h>
#import <objc/runtime.h>

#define SHOW(...) puts([@[ __VA_ARGS__ ] componentsJoinedByString:@" | "].UTF8String)
#define RANGE(...) NSStringFromRange(__VA_ARGS__)
#define REFUSED(...)                            \
    @try {                                      \
        (void)(__VA_ARGS__);                    \
        puts("not refused");                    \
    } @catch (NSException * exception) {        \
        SHOW(exception.name, exception.reason); \
    }

static NSString* piecesOf(NSString* text, NSStringEnumerationOptions options) {
    NSMutableString* pieces = [NSMutableString string];
    [text enumerateSubstringsInRange:NSMakeRange(0, text.length)
                             options:options
                          usingBlock:^(NSString* piece, NSRange range, NSRange whole, BOOL* stop) {
                              [pieces appendFormat:@"<%@>%lu", piece, whole.length - range.length];
                              *stop = NO;
                          }];
    return pieces;
}

static void unicode(void) {
    NSString* composed = @"caf\u00e9s";
    NSString* apart = @"cafe\u0301s";
    SHOW(@([composed isEqual:apart]), @([composed compare:apart]),
         @([composed compare:apart options:NSLiteralSearch]),
         RANGE([apart rangeOfString:@"\u00e9"]), @([apart containsString:@"cafe"]),
         RANGE([composed rangeOfString:@"ES"
                               options:NSCaseInsensitiveSearch | NSDiacriticInsensitiveSearch]));
    SHOW(@"Straße".uppercaseString, @"ΟΔΟΣ".lowercaseString, @"élan VITAL".capitalizedString,
         @([@"STRASSE" caseInsensitiveCompare:@"straße"]),
         RANGE([@"eine Straße"
             rangeOfString:@"SSE"
                   options:NSCaseInsensitiveSearch | NSAnchoredSearch | NSBackwardsSearch]));
    SHOW(@([@"a9" compare:@"a10"]),
         @([@"a9" compare:@"A010" options:NSNumericSearch | NSCaseInsensitiveSearch]),
         RANGE([@"你好你好" rangeOfString:@"你" options:NSBackwardsSearch]),
         [@"aaa" stringByReplacingOccurrencesOfString:@"AA"
                                           withString:@"好"
                                              options:NSCaseInsensitiveSearch | NSBackwardsSearch
                                                range:NSMakeRange(0, 3)]);

    // Taken apart unit by unit, a pair is whole again.
    NSMutableString* rebuilt = [NSMutableString string];
    for (NSUInteger index = 0; index < 2; ++index) {
        [rebuilt appendString:[@"🐶" substringWithRange:NSMakeRange(index, 1)]];
    }
    for (NSUInteger index = 0; index < 2; ++index) {
        [rebuilt appendFormat:@"%C", [@"🐱" characterAtIndex:index]];
    }
    SHOW(rebuilt,
         piecesOf(@"a👍🏽好",
                  NSStringEnumerationByComposedCharacterSequences | NSStringEnumerationReverse),
         piecesOf(@"It's  a dog.", NSStringEnumerationByWords),
         piecesOf(@"a\r\n\nb", NSStringEnumerationByLines));

    // What was once wide is the same key as what never was.
    [rebuilt setString:@"a key that is ASCII"];
    SHOW(@{@"a key that is ASCII" : @"found"}[rebuilt],
         @([rebuilt replaceOccurrencesOfString:@" "
                                    withString:@""
                                       options:0
                                         range:NSMakeRange(0, 6)]),
         rebuilt);
    REFUSED([@"a" rangeOfString:@"a" options:1024]);
    REFUSED([@"a" stringByReplacingCharactersInRange:NSMakeRange(1, 1) withString:@""]);
}

static void pathsAndBytes(void) {
    NSString* path = [@"/tmp/" stringByAppendingPathComponent:@"a b.tar.gz"];
    SHOW(path, path.lastPathComponent, path.pathExtension, path.stringByDeletingPathExtension,
         path.stringByDeletingLastPathComponent, @"/".lastPathComponent,
         [@"ab" stringByPaddingToLength:5 withString:@"-=" startingAtIndex:1]);
    setenv("HOME", "/home/小明", 1);
    setenv("TMPDIR", "", 1);
    SHOW(NSHomeDirectory(), NSTemporaryDirectory());
    char small[4];
    SHOW(@([@"é" lengthOfBytesUsingEncoding:NSUTF8StringEncoding]),
         @([@"é" cStringUsingEncoding:NSASCIIStringEncoding] == NULL),
         @([@"four" getCString:small maxLength:sizeof small encoding:NSUTF8StringEncoding]));

    NSMutableData* data = [NSMutableData dataWithLength:1];
    [data appendData:[@"好" dataUsingEncoding:NSUTF8StringEncoding]];
    NSData* before = [data copy];
    [data appendData:data];
    [data replaceBytesInRange:NSMakeRange(7, 2) withBytes:"ab"];
    SHOW(before, data, @([before isEqual:[data subdataWithRange:NSMakeRange(0, 4)]]),
         [NSData dataWithBytesNoCopy:calloc(32, 1) length:32]);
    SHOW([[NSString alloc] initWithData:[NSData dataWithBytes:"\xef\xbb\xbfhi" length:5]
                               encoding:NSUTF8StringEncoding],
         @([[NSString alloc] initWithData:data encoding:NSUTF8StringEncoding] == nil),
         @([NSData dataWithContentsOfFile:@"/"] == nil),
         @(((const char*)[NSData dataWithContentsOfFile:@"/proc/self/exe"].bytes)[1]));
    REFUSED([data subdataWithRange:NSMakeRange(9, 1)]);
    REFUSED([data increaseLengthBy:-1]);
}

static void setsAndScanners(void) {
    NSMutableCharacterSet* names = [NSCharacterSet.alphanumericCharacterSet mutableCopy];
    [names addCharactersInString:@"_🐶"];
    [names removeCharactersInRange:NSMakeRange('0', 10)];
    SHOW([[@"é_好🐶7a-b" componentsSeparatedByCharactersInSet:names.invertedSet]
             componentsJoinedByString:@","],
         RANGE([@"-🐶-" rangeOfCharacterFromSet:names options:NSBackwardsSearch]),
         @([names isSupersetOfSet:NSCharacterSet.letterCharacterSet]),
         @([names isSupersetOfSet:NSCharacterSet.decimalDigitCharacterSet]),
         @([names.invertedSet.invertedSet isEqual:names]),
         [@"\u3000 a b\t\r\n"
             stringByTrimmingCharactersInSet:NSCharacterSet.whitespaceAndNewlineCharacterSet]);

    NSScanner* scanner =
        [NSScanner scannerWithString:@" -12 0x1F 2.5e1e 99999999999 KEY = 值;rest "];
    int whole = 0, vast = 0;
    unsigned hex = 0;
    double real = 0;
    NSString *key, *value, *rest;
    SHOW(@([scanner scanInt:&whole] && [scanner scanHexInt:&hex] && [scanner scanDouble:&real]),
         @([scanner scanInt:NULL]), @(scanner.scanLocation));
    SHOW(@([scanner scanCharactersFromSet:NSCharacterSet.letterCharacterSet intoString:NULL] &&
           [scanner scanInt:&vast] && [scanner scanString:@"key" intoString:&key] &&
           [scanner scanString:@"=" intoString:NULL] &&
           [scanner scanUpToString:@";" intoString:&value] &&
           [scanner scanUpToCharactersFromSet:NSCharacterSet.whitespaceCharacterSet
                                   intoString:&rest]));
    SHOW(@(whole), @(hex), @(real), @(vast), key, value, rest, @(scanner.atEnd));
}

static id parse(NSString* text, NSJSONReadingOptions options) {
    NSError* error;
    id object =
        [NSJSONSerialization JSONObjectWithData:[text dataUsingEncoding:NSUTF8StringEncoding]
                                        options:options
                                          error:&error];
    return object != nil ? object : @(error.code);
}

static NSString* written(id object, NSJSONWritingOptions options) {
    NSData* data = [NSJSONSerialization dataWithJSONObject:object options:options error:NULL];
    return [[NSString alloc] initWithData:data encoding:NSUTF8StringEncoding];
}

static void json(void) {
    NSDictionary* read = parse(@"\ufeff{\"b\": [1, -2.5, true, null, 18446744073709551615],\r\n"
                               @" \"a\": \"\\ud83d\\udc36/\\n\"}",
                               0);
    SHOW(written(read, 0), [read[@"b"][2] className], read.className,
         [parse(@"[]", NSJSONReadingMutableContainers) className]);
    SHOW(written(
        @{@"b" : @[ @0.1f ],
          @"a" : @"/"},
        NSJSONWritingPrettyPrinted | NSJSONWritingSortedKeys |
            NSJSONWritingWithoutEscapingSlashes));
    SHOW(parse(@"7", NSJSONReadingAllowFragments), parse(@"7", 0), parse(@"[1,]", 0), parse(@"", 0),
         parse([@"" stringByPaddingToLength:100000 withString:@"[" startingAtIndex:0], 0));
    NSMutableArray* loop = [NSMutableArray array];
    [loop addObject:loop];
    SHOW(@([NSJSONSerialization isValidJSONObject:loop]),
         @([NSJSONSerialization isValidJSONObject:@{
             @1 : @2
         }]),
         @([NSJSONSerialization isValidJSONObject:read]));
    [loop removeAllObjects];
    REFUSED(written(@[ @(NAN) ], 0));
    REFUSED(written(@[ [NSObject new] ], 0));
}

static void addresses(void) {
    for (NSString* text in @[
             @"app://me@host:81/a%20b/c.txt/?q=1#top", @"http://[::1]", @"mailto:someone", @"../up",
             @"a b", @"100%", @"%-1"
         ]) {
        NSURL* url = [NSURL URLWithString:text];
        printf("%s\n",
               [NSString stringWithFormat:@"%@ %@ %@ <%@> %@ %@ <%@>", url.scheme, url.host,
                                          url.port, url.path, url.query, url.fragment,
                                          [url.pathComponents componentsJoinedByString:@","]]
                   .UTF8String);
    }
    NSURL* file = [NSURL fileURLWithPath:@"/no such/中#.m"];
    SHOW(file, file.lastPathComponent, file.pathExtension, @(file.isFileURL),
         @([file isEqual:[NSURL URLWithString:file.absoluteString]]),
         @"%FF".stringByRemovingPercentEncoding ?: @"nil");
}

static void surroundings(void) {
    NSProcessInfo* process = NSProcessInfo.processInfo;
    setenv("PET", "a=b", 1);
    SHOW(process.environment[@"PET"], @(process.arguments.count > 0),
         @(process.processIdentifier == getpid()),
         @([process.globallyUniqueString isEqual:process.globallyUniqueString]));
    NSUUID* unique = NSUUID.UUID;
    SHOW([unique.UUIDString substringWithRange:NSMakeRange(13, 2)],
         @([unique isEqual:[[NSUUID alloc] initWithUUIDString:unique.UUIDString.lowercaseString]]),
         [[NSUUID alloc] initWithUUIDString:@"1234"] ?: @"nil");

    FILE* file = fopen("note.txt", "w");
    fputs("é", file);
    fclose(file);
    NSString* path = [NSBundle.mainBundle pathForResource:@"note" ofType:@"txt"];
    NSError *wrong, *missing;
    SHOW([NSString stringWithContentsOfFile:path encoding:NSUTF8StringEncoding error:NULL],
         [NSString stringWithContentsOfFile:path encoding:NSASCIIStringEncoding error:&wrong]
             ?: @(wrong.code),
         [NSString stringWithContentsOfFile:@"/no such"
                                   encoding:NSUTF8StringEncoding
                                      error:&missing]
             ?: missing.localizedDescription);

    SHOW([[NSValueTransformer new] reverseTransformedValue:@"same"]);
    REFUSED([[NSFormatter new] stringForObjectValue:@1]);
}

int main(void) {
    @autoreleasepool {
        unicode();
        pathsAndBytes();
        setsAndScanners();
        json();

        __unsafe_unretained NSString* name;
        @autoreleasepool {
            name = NSStringFromClass([NSJSONSerialization class]);
        }
        SHOW(name);

        char word[6];
        SHOW(@(strlcpy(word, "dog", sizeof word)), @(strlcat(word, "bath", sizeof word)), @(word));
        qsort_b(word, 5, 1, ^(const void* one, const void* other) {
            return memcmp(one, other, 1);
        });
        SHOW(@(word));

        NSUInteger size, alignment;
        const char* rest = NSGetSizeAndAlignment("{P=cd}8i", &size, &alignment);
        SHOW(@(size), @(alignment), @(rest));
        REFUSED(NSGetSizeAndAlignment("{P", NULL, NULL));

        addresses();
        surroundings();
    }
}
