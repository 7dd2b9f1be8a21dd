// [LOAD-4] [LOAD-5] [CAT-3]
#import <dlfcn.h>

#import "Host.h"

void useOwnNames(void);

@implementation Host
+ (void)load {
    printf("+load Host can send: %lu\n", (unsigned long)@"abc".length);
}
+ (const char*)name {
    return "Host";
}
@end

// No code refers to these two.
@interface Unmentioned : NSObject
@end

@implementation Unmentioned
@end

@implementation NSString (Unmentioned)
- (void)shout {
}
@end

__attribute__((weak_import)) @interface MissingError : NSException
@end

@interface MissingErrorsChild : MissingError
@end

@implementation MissingErrorsChild
+ (void)load {
    puts("a class without its superclass must not load");
}
@end

@interface Grumbler : NSObject
@end

@implementation Grumbler
- (void)dealloc {
    [NSException raise:@"FromDealloc" format:@""];
}
@end

// To UBSan, the void* that objc_release is called with is not an id.
__attribute__((no_sanitize("function"))) static void catchThings(void) {
    @try {
        @try {
            [NSException raise:@"Plain" format:@""];
        } @finally {
            puts("finally");
        }
    } @catch (MissingError* error) {
        puts("a missing class must catch nothing");
    } @catch (NSException* error) {
        printf("caught %s\n", error.name.UTF8String);
    }
    @try {
        (void)@[][1];
    } @catch (NSException* error) {
        printf("caught %s\n", error.name.UTF8String);
    }
    // Teardown holds this one until it has finished. To ARC, a release cannot throw.
    void (*volatile release)(void*) = dlsym(RTLD_DEFAULT, "objc_release");
    void* owner = (__bridge_retained void*)[NSObject new];
    static void* volatile neverFreed;  // Its dealloc throws before it gets that far.
    objc_setAssociatedObject((__bridge id)owner, "", [Grumbler new], OBJC_ASSOCIATION_RETAIN);
    @autoreleasepool {
        neverFreed = (__bridge void*)objc_getAssociatedObject((__bridge id)owner, "");
        (void)neverFreed;
    }
    @try {
        release(owner);
    } @catch (NSException* error) {
        printf("caught %s\n", error.name.UTF8String);
    }
}

int main(void) {
    @autoreleasepool {
        puts(Host.extra);
        printf("kept: %d %d\n", objc_getClass("Unmentioned") != Nil,
               [@"" respondsToSelector:sel_registerName("shout")]);
        catchThings();
        useOwnNames();
        if (dlopen("./plugin.so", RTLD_NOW) == NULL) {
            puts(dlerror());
        }
        puts(_Block_signature((__bridge void*)^(NSString* name, void (^done)(int)){
        }));
    }
}
