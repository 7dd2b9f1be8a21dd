// Formats, logging, exceptions and the small classes, as a program uses them under ARC.
// flags: -Wno-format -Wno-nonnull
#import <Foundation/Foundation.h>
#include <pthread.h>

typedef NS_ENUM(NSInteger, Mood) { MoodGlum = -1, MoodGlad = 1 };

@interface Scale : NSObject
@end

@implementation Scale
- (NSString*)description {
    return @"a scale, 100%s";
}
- (void)weigh:(id)thing grams:(int)grams {
    NSParameterAssert(thing != nil);
    NSAssert(grams % 2 == 0, @"%d is odd", grams);
}
@end

@interface Overload : NSException
@end

@implementation Overload
@end

static void attempt(void (^action)(void)) {
    @try {
        action();
        NSLog(@"no exception");
    } @catch (NSException* exception) {
        NSLog(@"%@ %@: %@", exception.class, exception.name, exception.reason);
    }
}

static NSString* twice(NSString* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    NSLogv(format, arguments);
    NSString* text = [[NSString alloc] initWithFormat:format arguments:arguments];
    va_end(arguments);
    return text;
}

static void formats(void) {
    NSLog(@"%@ %@ %@ %@ %@", @"你好", @42, nil, [Scale new], [Scale class]);
    NSLog(@"%d %i %u %x %X %#o %hhd %hd", -1, 2, -1, 255, 255, 8, 257, 65537);
    NSLog(@"%ld %lu %lld %qd %zd %td %jd", LONG_MIN, ULONG_MAX, 1LL << 40, 4LL, 5L, 6L, 7L);
    NSLog(@"%f %.2f %e %g %a %Lf %f", 1.5, 2.345f, 1e10, 0.0001, 1.0, 2.5L, -NAN);
    NSLog(@"[%5d] [%-5d] [%05d] [%+d] [%*d] [%.*f] [%*d]", 1, 2, 3, 4, 3, 5, 1, 6.25, -3, 7);
    NSLog(@"[%s] [%.2s] [%4s] [%s] [%ls] [%S] [%s]", "é", "abc", "x", NULL, L"宽", u"wide", "\xff");
    NSLog(@"[%c] [%3c] [%C] [%C%C] [%p] [%p] 100%%", 'a', 'b', 0x4e2d, 0xd83d, 0xde00, NULL,
          (void*)formats);
    NSLog(@"%3$@ %1$d %2$.1f %1$d [%1$*4$d]", 1, 2.0, @"three", 4);
    NSLog(@"%d %d %d %d %d %d %d %g %g %g %g %g %g %g %g %g", 1, 2, 3, 4, 5, 6, 7, .1, .2, .3, .4,
          .5, .6, .7, .8, .9);
    NSLog(@"one newline\n");
    NSLog(@"%@", twice(@"%d and %@", 1, @2));

    NSMutableString* text = [NSMutableString stringWithFormat:@"%d", 1];
    [text appendFormat:@"+%@", text];
    NSLog(@"%@", [[[NSString alloc] initWithFormat:@"%@", text] stringByAppendingFormat:@"=%d", 2]);
    NSLog(@"%lu %@", [NSString stringWithFormat:@"%2000d", 1].length, @"éCOLE de  x".capitalizedString);

    attempt(^{ NSLog(@"%n", NULL); });
    attempt(^{ NSLog(@"%2$d", 1, 2); });
    attempt(^{ NSLog(@"%1$d %1$@", 1); });
    attempt(^{ (void)[NSString stringWithFormat:@"%99999999999d", 1]; });
    attempt(^{ (void)[NSString stringWithFormat:nil]; });
}

static void namesAndBoxes(void) {
    NSLog(@"%@ %@ %@", NSStringFromSelector(@selector(weigh:grams:)),
          NSStringFromClass(NSClassFromString(@"Scale")),
          NSStringFromProtocol(NSProtocolFromString(@"NSCopying")));
    NSLog(@"%d %@ %@", NSSelectorFromString(@"init") == @selector(init), NSClassFromString(@"None"),
          NSStringFromClass(Nil));
    const NSRange range = NSRangeFromString(@"{2, 5}");
    NSLog(@"%@ %@ %@", NSStringFromRange(NSUnionRange(range, NSMakeRange(9, 1))),
          NSStringFromRange(NSIntersectionRange(range, NSMakeRange(5, 9))),
          NSStringFromRange(NSIntersectionRange(range, NSMakeRange(7, 1))));
    const CGRect rect = CGRectMake(4, 1, -3, 0.5);
    NSLog(@"%@ %g %g %d %d", NSStringFromRect(rect), CGRectGetMinX(rect), CGRectGetMaxY(rect),
          CGRectContainsPoint(rect, CGPointMake(1, 1)), CGRectContainsPoint(rect, CGPointMake(4, 1)));

    const char* name = strchr("a name", 'n');
    NSLog(@"%@ %@ %@ %@ %@ %@", @(name), @("literal"), @(MoodGlum), @YES, @'a', @2.5);
    NSLog(@"%@ %@", NSStringFromRange(@(range).rangeValue), NSStringFromRect(@(rect).rectValue));
    int next = 1;
    NSLog(@"%d %g %d", MIN(next++, MAX(5, 7)), MAX(0.5, 0), ABS(-3));
    NSLog(@"%d", next);
}

static void exceptions(void) {
    attempt(^{ [NSException raise:@"Mine" format:@"%d %@", 1, @"thing"]; });
    attempt(^{ [Overload raise:NSGenericException format:@"too heavy"]; });
    attempt(^{ (void)@[ @1 ][1]; });
    Scale* scale = [Scale new];  // ARC would leak a temporary that an exception passes.
    attempt(^{ [scale weigh:@1 grams:2]; });
    attempt(^{ [scale weigh:@1 grams:3]; });
    attempt(^{ [scale weigh:nil grams:2]; });
    attempt(^{ CFRelease(NULL); });
    @try {
        @throw [NSException exceptionWithName:@"Mine" reason:@"why" userInfo:@{@"code" : @7}];
    } @catch (NSException* exception) {
        NSLog(@"%@ %@", exception, exception.userInfo[@"code"]);
    }
    @try {
        [scale valueForKey:@"colour"];
    } @catch (NSException* exception) {
        NSLog(@"%@ %d %@", exception.name, [exception.name isEqual:NSUndefinedKeyException],
              exception.userInfo[@"NSUnknownUserInfoKey"]);
    }

    NSError* bare = [NSError errorWithDomain:@"Scale" code:3 userInfo:nil];
    NSError* full = [NSError errorWithDomain:@"Scale" code:3 userInfo:@{NSLocalizedDescriptionKey : @"Broken"}];
    NSLog(@"%@ | %@", bare, bare.localizedDescription);
    NSLog(@"%@ | %@", full, full.localizedDescription);
    NSLog(@"%d %d", [bare isEqual:full], [bare isEqual:[NSError errorWithDomain:@"Scale" code:3 userInfo:@{}]]);
}

static void bridging(void) {
    // What Foundation makes is in the pool, as on a Mac, though both sides here use ARC.
    __weak id made;
    @autoreleasepool {
        id text = [NSString stringWithFormat:@"%s", "too long to be a tagged pointer"];
        made = text;
        text = nil;
        NSLog(@"%@", made);
    }
    NSLog(@"%@", made);

    __weak id weak;
    CFTypeRef held;
    @autoreleasepool {
        id object = [NSObject new];
        weak = object;
        held = CFBridgingRetain(object);
    }
    NSLog(@"%ld", CFGetRetainCount(held));
    NSLog(@"%ld", CFGetRetainCount(CFRetain(held)));
    CFRelease(held);
    @autoreleasepool {
        CFBridgingRelease(held);
    }
    NSLog(@"%@", weak);
}

static void* showThread(__unused void* argument) {
    [NSThread sleepForTimeInterval:0.001];
    NSLog(@"%@ %d %d", NSThread.currentThread, NSThread.isMainThread,
          NSThread.currentThread == NSThread.mainThread);
    return NULL;
}

int main(void) {
    @autoreleasepool {
        formats();
        namesAndBoxes();
        exceptions();
        bridging();
        showThread(NULL);
        pthread_t thread;
        pthread_create(&thread, NULL, showThread, NULL);
        pthread_join(thread, NULL);
    }
}
