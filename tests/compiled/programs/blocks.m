// Blocks under ARC: their kinds, what they own, and their life as objects and as methods.
// flags: -Wno-arc-unsafe-retained-assign

#import <Block.h>
#import <objc/NSObject.h>
#import <objc/runtime.h>
#include <stdio.h>

#define PRECISE __attribute__((objc_precise_lifetime))

typedef void (^Action)(void);
typedef struct {
    long a, b, c, d;
} Wide;

@protocol Tame
@end

@interface Probe : NSObject
@property const char* name;
@property (copy) Action action;
@end

@implementation Probe
- (void)dealloc {
    printf("%s dies\n", _name);
}
@end

@interface Probe (AddedAtRunTime)
- (double)sum:(int)a b:(int)b c:(int)c d:(int)d e:(int)e f:(double)f;
- (Wide)wideFrom:(long)first;
@end

@interface PetProbe : Probe <Tame>
@end
@implementation PetProbe
@end

@interface PetProbeChild : PetProbe
@end
@implementation PetProbeChild
@end

static Probe* newProbe(const char* name) __attribute__((ns_returns_retained)) {
    Probe* probe = [Probe new];
    probe.name = name;
    return probe;
}

static void printLineage(__unsafe_unretained id object) {
    for (Class cls = [object class]; cls != Nil; cls = [cls superclass]) {
        printf("%s%s", class_getName(cls), [cls superclass] != Nil ? " < " : "\n");
    }
}

static void thereAreThreeKinds(int captured) {
    printLineage(^{
    });
    __unsafe_unretained Action unretained = ^{
        printf("%d", captured);
    };
    printLineage((__bridge id)(__bridge void*)unretained);  // ARC would copy it on the way to id.
    __weak Action weak = unretained;
    printf("weak: %s\n", object_getClassName((__bridge id)(__bridge void*)weak));
    Action strong = ^{
        printf("%d", captured);
    };
    printf("strong: %s\n", object_getClassName((__bridge id)(__bridge void*)strong));
    printLineage([unretained copy]);
    printf("signature %s\n", _Block_signature((__bridge void*)strong));
}

static int (^newCounter(void))(void) __attribute__((ns_returns_retained)) {
    __block int count = 0;
    return ^{
        return ++count;
    };
}

static void variablesOutliveTheirScope(void) {
    int (^first)(void) = newCounter();
    int (^second)(void) = newCounter();
    first();
    printf("counters %d %d\n", first(), second());

    int byValue = 1;
    __block int shared = 1;
    Action report = ^{
        printf("by value %d, shared %d\n", byValue, shared++);
    };
    byValue = shared = 2;
    report();
    printf("shared %d\n", shared);
}

static void aBlockOwnsWhatItCaptures(void) {
    PRECISE Probe* owner = newProbe("owner");
    {
        PRECISE Probe* strong = newProbe("strong");
        PRECISE Probe* target = newProbe("weak");
        __weak Probe* weak = target;
        __block Probe* boxed = newProbe("boxed");
        owner.action = ^{
            printf("%s, %s, %s\n", strong.name, weak != nil ? "weak" : "nil", boxed.name);
            boxed = nil;
        };
    }
    @autoreleasepool {
        owner.action();
    }
    owner.action = nil;
}

static void aHeapBlockIsAnObject(int captured) {
    static char key;
    __weak Action weak;
    @autoreleasepool {
        PRECISE Probe* host = newProbe("host");
        @autoreleasepool {
            objc_setAssociatedObject(
                host, &key,
                ^{
                    printf("associated block %d\n", captured);
                },
                OBJC_ASSOCIATION_COPY_NONATOMIC);
            weak = objc_getAssociatedObject(host, &key);
            objc_setAssociatedObject(weak, &key, newProbe("rider"), OBJC_ASSOCIATION_RETAIN);
        }
        weak();
    }
    printf("weak block is %s\n", weak == nil ? "nil" : "alive");
}

static void aBlockBecomesAMethod(void) {
    PRECISE Probe* probe = newProbe("receiver");
    IMP sum;
    @autoreleasepool {
        Probe* captured = newProbe("captured");
        sum = imp_implementationWithBlock(
            ^(Probe* self, int a, int b, int c, int d, int e, double f) {
                printf("%s and %s\n", self.name, captured.name);
                return a + 10 * b + 100 * c + 1000 * d + 10000 * e + f;
            });
    }
    IMP wide = imp_implementationWithBlock(^(Probe* self, long first) {
        return (Wide){first, first + 1, first + 2, self == probe};
    });
    class_addMethod([Probe class], @selector(sum:b:c:d:e:f:), sum, "d@:iiiiid");
    class_addMethod([Probe class], @selector(wideFrom:), wide, "{?=qqqq}@:q");
    printf("sum %.1f\n", [probe sum:1 b:2 c:3 d:4 e:5 f:0.5]);
    const Wide result = [probe wideFrom:7];
    printf("wide %ld %ld %ld %ld\n", result.a, result.b, result.c, result.d);

    @autoreleasepool {
        printLineage(imp_getBlock(sum));
    }
    printf("removed %d\n", imp_removeBlock(sum));
    printf("removed again %d\n", imp_removeBlock(sum));
    IMP compiled = class_getMethodImplementation([Probe class], @selector(name));
    printf("compiled method: %d %d\n", imp_getBlock(compiled) != nil, imp_removeBlock(compiled));
    imp_removeBlock(wide);
}

static int countClasses(const void* image, const char* prefix, Protocol* protocol, Class ancestor) {
    __block int count = 0;
    objc_enumerateClasses(image, prefix, protocol, ancestor, ^(Class cls, BOOL* stop) {
        (void)cls;
        *stop = ++count == 3;
    });
    return count;
}

static void classesAreEnumerated(void) {
    objc_registerClassPair(objc_allocateClassPair([Probe class], "PetMadeLater", 0));
    printf("here %d, prefix %d, of the library %d, tame %d, beneath %d, dynamic %d\n",
           countClasses(NULL, NULL, nil, Nil), countClasses(NULL, "Pet", nil, Nil),
           countClasses(NULL, "NS", nil, Nil), countClasses(NULL, NULL, @protocol(Tame), Nil),
           countClasses(NULL, NULL, nil, [PetProbe class]),
           countClasses(OBJC_DYNAMIC_CLASSES, "Pet", nil, Nil));
    __block int visits = 0;
    objc_enumerateClasses(NULL, NULL, nil, Nil, ^(Class cls, BOOL* stop) {
        visits += cls != Nil;
        *stop = YES;
    });
    printf("stopped after %d\n", visits);
}

int main(void) {
    thereAreThreeKinds(1);
    variablesOutliveTheirScope();
    aBlockOwnsWhatItCaptures();
    aHeapBlockIsAnObject(5);
    aBlockBecomesAMethod();
    classesAreEnumerated();
}
