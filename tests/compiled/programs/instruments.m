// What courses and hooking libraries use to look at the runtime.
// no-arc
// flags: -DOBJC_OLD_DISPATCH_PROTOTYPES=1
#import <objc/NSObject.h>
#import <objc/objc-internal.h>
#import <objc/objc-runtime.h>
#import <pthread.h>
#import <stdio.h>
#import <sys/wait.h>
#import <unistd.h>

@class NSString;

@protocol Greeting
- (void)greet:(NSString*)name;
@optional
+ (void)later:(void (^)(int))block;
@end

@interface Bell : NSObject
@end
@implementation Bell
- (id)ring:(id)twice {
    return twice;
}
@end

static _Atomic int initializing;

OBJC_ROOT_CLASS
@interface Trunk
@end
@implementation Trunk
+ (void)initialize {
    if (initializing++ == 0) {
        while (initializing >= 0) {
            usleep(1000);
        }
    }
}
+ (void)poke {
}
@end

@interface Twig : Trunk
@end
@implementation Twig
@end

static void* pokeTrunk(void* unused) {
    [Trunk poke];
    return unused;
}

// [TRAP-16]
static void forkInRootInitialize(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, pokeTrunk, NULL);
    while (initializing == 0) {
        usleep(1000);
    }
    if (fork() == 0) {
        [Twig poke];
        _exit(0);
    }
    int status = 0;
    wait(&status);
    printf("the child of a fork ends with %d\n", status);
    initializing = -100;
    pthread_join(thread, NULL);
}

static void logMessages(Bell* bell) {
    [bell ring:nil];
    instrumentObjcMessageSends(YES);
    [bell ring:nil];
    [bell ring:nil];
    [Bell hash];
    instrumentObjcMessageSends(NO);
    [bell ring:nil];

    char path[64];
    snprintf(path, sizeof path, "/tmp/msgSends-%d", getpid());
    FILE* file = fopen(path, "r");
    for (int letter = fgetc(file); letter != EOF; letter = fgetc(file)) {
        putchar(letter);
    }
    fclose(file);
    unlink(path);
}

int main(void) {
    puts(_protocol_getMethodTypeEncoding(@protocol(Greeting), @selector(greet:), YES, YES));
    puts(_protocol_getMethodTypeEncoding(@protocol(Greeting), @selector(later:), NO, NO));
    @autoreleasepool {
        Bell* bell = [[Bell new] autorelease];
        printf("with no cast: %d, %c\n", objc_msgSend(bell, @selector(ring:), bell) == bell, _C_ID);
        @autoreleasepool {
            _objc_autoreleasePoolPrint();
        }
        logMessages(bell);
    }
    forkInRootInitialize();
}
