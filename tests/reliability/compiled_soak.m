// What only compiled code can do, under the model, race and depth tests' regime: blocks, throws,
// returned objects and the loader. Usage: compiled_soak Ash.so Elm.so
#import <Foundation/Foundation.h>
#import <dlfcn.h>
#import <objc/runtime.h>
#import <pthread.h>
#import <stdatomic.h>
#import <stdio.h>
#import <stdlib.h>

#define REQUIRE(...) \
    ((__VA_ARGS__) ? (void)0 : (printf("line %d, seed %u: %s\n", __LINE__, seed, #__VA_ARGS__), exit(1)))

static unsigned seed;
static int rounds = 1;
static atomic_int tokens;  // That are alive.
static const char key;

typedef int (^Counter)(void);

@interface Token : NSObject
@property Token* next;
@property (nonatomic, copy) Counter counter;
@end

@implementation Token
- (instancetype)init {
    ++tokens;
    return [super init];
}
+ (Token*)token {
    return [Token new];
}
+ (BOOL)hasLoaded {  // Only so that the plugins' method is declared.
    return NO;
}
- (void)dealloc {
    --tokens;
}
@end

static void* runBlock(void* block) {
    @autoreleasepool {
        ((__bridge void (^)(void))block)();
    }
    return NULL;
}

/// Runs `work` on so many threads, with small stacks, that start together.
static void onThreads(int count, void (^work)(int index)) {
    pthread_barrier_t barrier;
    pthread_barrier_t* start = &barrier;
    pthread_barrier_init(start, NULL, count);
    atomic_int counter = 0;
    atomic_int* started = &counter;
    __attribute__((objc_precise_lifetime)) void (^run)(void) = ^{
        const int index = (*started)++;
        pthread_barrier_wait(start);
        work(index);
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 256 << 10);
    pthread_t threads[count];
    for (int index = 0; index < count; ++index) {
        REQUIRE(pthread_create(&threads[index], &attributes, runBlock, (__bridge void*)run) == 0);
    }
    for (int index = 0; index < count; ++index) {
        pthread_join(threads[index], NULL);
    }
    pthread_attr_destroy(&attributes);
    pthread_barrier_destroy(start);
}

/// Each first use races: of a plugin, and of the framework classes that are realized on demand.
static void loaderRaces(char** paths) {
    onThreads(4, ^(int index) {
        if (index < 2) {
            REQUIRE(dlopen(paths[index], RTLD_NOW) != NULL);
            REQUIRE([objc_getClass(index == 0 ? "Ash" : "Elm") hasLoaded]);
        } else if (index == 2) {
            REQUIRE(class_getProperty(objc_getClass("NSError"), "domain") != NULL);
        } else {
            Class* classes = objc_copyClassList(NULL);
            for (Class* cls = classes; *cls != Nil; ++cls) {
                free(class_copyMethodList(*cls, NULL));
            }
            free(classes);
        }
    });
}

/// Each block owns a token, a counter and perhaps an older block. The model counts the owners.
static void blockModel(void) {
    enum { Slots = 6, Steps = 400, None = -1 };
    struct {
        int owners, inner, calls, tokens;
    } model[Steps];
    __weak Counter watched[Steps];
    Counter slots[Slots];
    int inSlot[Slots] = {None, None, None, None, None, None};
    int made = 0;
    static unsigned state;
    state += seed + 1;

    for (int step = 0; step < Steps; ++step) {
        const int to = rand_r(&state) % Slots;
        const int from = rand_r(&state) % Slots;
        const int former = inSlot[to];
        const int action = rand_r(&state) % 6;
        int next = former;
        if (action < 2) {
            Token* token = [Token new];
            Counter inner = slots[from];
            __block int calls = 0;
            slots[to] = ^{ return token == nil ? 0 : ++calls + (inner != nil ? inner() : 0); };
            model[next = made++] = (typeof(*model)){0, inSlot[from], 0, 1};
            if (inSlot[from] != None) {
                ++model[inSlot[from]].owners;
            }
            watched[next] = action == 0 ? slots[to] : nil;  // The others end by the quick way.
        } else if (action == 2) {
            slots[to] = slots[from];
            next = inSlot[from];
        } else if (action == 3) {
            slots[to] = nil;
            next = None;
        } else if (action == 4 && former != None) {
            objc_setAssociatedObject(slots[to], &key, [Token new], OBJC_ASSOCIATION_RETAIN);
            model[former].tokens = 2;
        } else if (former != None) {
            int expected = 0;
            for (int each = former; each != None; each = model[each].inner) {
                expected += ++model[each].calls;
            }
            REQUIRE(slots[to]() == expected);
        }

        if ((inSlot[to] = next) != None) {
            ++model[next].owners;
        }
        for (int each = former; each != None && --model[each].owners == 0; each = model[each].inner) {
            REQUIRE(watched[each] == nil);
        }
        int expected = 0;
        for (int each = 0; each < made; ++each) {
            expected += model[each].owners > 0 ? model[each].tokens : 0;
        }
        REQUIRE(tokens == expected);
        __asm__("" : : "r"(slots) : "memory");  // Or ARC may drop an owner that is never read.
    }
}

/// Threads make the first copies of one stack block, and then drop it while others load it weakly.
static void blockRaces(void) {
    enum { Threads = 3 };
    __block atomic_int calls = 0;
    Token* token = [Token new];
    __unsafe_unretained Counter onStack = ^{ return token != nil ? ++calls : 0; };
    NSArray<Token*>* holders = @[ [Token new], [Token new], [Token new] ];
    onThreads(Threads, ^(int index) {
        holders[index].counter = onStack;
        holders[index].counter();
    });
    REQUIRE(calls == Threads);

    __weak Counter weak = holders[0].counter;
    onThreads(Threads, ^(int index) {
        for (int load = 0; index != 0 && load < 100; ++load) {
            Counter strong = weak;
            REQUIRE(strong == nil || strong() > Threads);
        }
        holders[index].counter = nil;
    });
    REQUIRE(weak == nil);
}

static void throwRaces(void) {
    onThreads(3, ^(int index) {
        for (int round = 0; round < 20; ++round) {
            Token* token = [Token new];
            @try {
                @throw token;
            } @catch (NSException* wrong) {
                REQUIRE(!"a token is no NSException");
            } @catch (Token* caught) {
                REQUIRE(caught == token);
            }
        }
    });
}

static void returnedObjectsDoNotLinger(void) {
    onThreads(3, ^(int index) {
        for (int round = 0; round < 50; ++round) {
            __weak Token* weak;
#if __has_feature(thread_sanitizer)
            @autoreleasepool  // It keeps a return from being the tail call that skips the pool.
#endif
            {
                Token* owner = [Token token];
                owner.next = [Token token];
                weak = owner.next;  // An atomic getter.
            }
            REQUIRE(weak == nil);
        }
    });
}

/// Blocks, their __block variables and objects, each owning the next.
static void deepTeardown(void) {
    onThreads(1, ^(int index) {
        Counter head = nil;
        for (int level = 0; level < 5000; ++level) {
            __block Token* token = [Token new];
            token.counter = head;
            head = ^{ return token != nil ? level : 0; };
        }
        REQUIRE(tokens == 5000 && head() == 4999);
    });
}

int main(int argc, char** argv) {
    REQUIRE(argc == 3);
    if (getenv("MINIOBJC_SOAK_SEED") != NULL) {
        seed = strtoul(getenv("MINIOBJC_SOAK_SEED"), NULL, 10);
        rounds = 10;
    }
    loaderRaces(argv + 1);
    void (*const tests[])(void) = {blockModel, blockRaces, throwRaces, returnedObjectsDoNotLinger, deepTeardown};
    for (int round = 0; round < 3 * rounds; ++round) {
        for (size_t test = 0; test < sizeof tests / sizeof *tests; ++test) {
            @autoreleasepool {
                tests[test]();
            }
            REQUIRE(tokens == 0);
        }
    }
}
