// What ARC and the compiler's other features ask of the runtime.
// flags: -fobjc-arc-exceptions
// [DEALLOC-2] [DEALLOC-4] [POOL-7] [MSG-1] [SYNC-2] [ACC-1] [ACC-2] [ACC-4] [WEAK-10] [TRAP-19]
#import <objc/NSObject.h>
#import <objc/objc-sync.h>
#import <objc/runtime.h>
#import <stdio.h>

typedef struct {
    double a, b, c, d;
} Big;

@interface Named : NSObject
@property const char* name;
@end

@implementation Named
// A sanitizer would keep the return from being a tail call, which skipping the pool depends on.
+ (instancetype)named:(const char*)name __attribute__((disable_sanitizer_instrumentation)) {
    Named* object = [self new];
    object.name = name;
    return object;
}
- (void)dealloc {
    printf("dealloc %s\n", _name);
}
@end

@interface Holder : Named
@property (strong) id first;
@property (nonatomic, strong) id second;
@property (weak) id observer;
@property Big big;
@property long double precise;
@end

@implementation Holder
- (void)dealloc {
    printf("Holder's dealloc comes first, and a weak self is nil: %d\n", self.observer == nil);
}
@end

@interface Deeper : Holder
@end

@implementation Deeper
- (Big)big {
    Big big = [super big];
    big.d += 1;
    return big;
}
@end

typedef struct {
    unsigned long state;
    __unsafe_unretained id* items;
    unsigned long* mutations;
    unsigned long extra[5];
} State;

@interface Thrice : NSObject {
@public
    unsigned long mutations;
}
@end

@implementation Thrice
- (NSUInteger)countByEnumeratingWithState:(State*)state
                                  objects:(__unsafe_unretained id[])buffer
                                    count:(NSUInteger)room {
    state->items = buffer;
    state->mutations = &mutations;
    buffer[0] = self;
    return state->state++ < 3;
}
@end

static void noteMutation(id collection) {
    printf("mutated: %s\n", object_getClassName(collection));
}

static void ownership(void) {
    @autoreleasepool {
        {
            __attribute__((objc_precise_lifetime, unused)) Named* returned =
                [Named named:"returned"];
        }
        puts("a returned object has died with its scope");
        [Named named:"ignored"];
        { __attribute__((unused)) __autoreleasing Named* pooled = [Named named:"pooled"]; }
        puts("the pool ends");
    }
    Holder* holder = [Holder named:"holder"];
    holder.first = [Named named:"first ivar"];
    holder.second = [Named named:"second ivar"];
    holder.observer = holder;
}

int main(void) {
    ownership();
    @autoreleasepool {
        Deeper* deeper = [Deeper named:"deeper"];
        deeper.big = (Big){1, 2, 3, 4};
        deeper.precise = 1.5L;
        Deeper* nobody = nil;
        printf("%g %Lg; from nil: %g %Lg\n", deeper.big.d, deeper.precise, nobody.big.d,
               nobody.precise);

        @try {
            @synchronized(deeper) {
                @throw deeper;
            }
        } @catch (id thrown) {
            printf("unlocked by the exception: %d\n", objc_sync_exit(thrown) != OBJC_SYNC_SUCCESS);
        }
    }

    Thrice* thrice = [Thrice new];
    int count = 0;
    for (id each in thrice) {
        count += each == thrice;
    }
    printf("%d elements\n", count);
    @try {
        for (__attribute__((unused)) id each in thrice) {
            ++thrice->mutations;
        }
    } @catch (id exception) {
        printf("%s\n", object_getClassName(exception));
    }
    objc_setEnumerationMutationHandler(noteMutation);
    for (__attribute__((unused)) id each in thrice) {
        thrice->mutations = 0;
    }
}
