// A block copies the variables that it uses. A __block variable is shared instead, and moves.
#import <Foundation/Foundation.h>

@interface Dog : NSObject
@end
@implementation Dog
- (void)bark { puts("woof"); }
- (void)dealloc { puts("the dog goes"); }
@end

static void (^later)(void);

static void prepare(void) {
    Dog* rex = [Dog new];
    int copied = 1;
    __block int shared = 1;
    int* before = &shared;
    later = ^{
        [rex bark];
        printf("copied is %d, shared is %d\n", copied, shared);
    };
    printf("shared has %s\n", before == &shared ? "stayed" : "moved");
    copied = 2;
    shared = 2;
}

int main(void) {
    prepare();
    puts("prepare has returned");
    later();
    later = nil;
    puts("the end");
}
