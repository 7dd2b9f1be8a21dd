// aborts
// The report names the methods as the source does, and where the exception was first thrown.
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

@interface Kettle : NSObject
@end

@implementation Kettle
- (void)boilOver {
    [(NSString*)self length];
    puts("not reached");
}
- (void)simmer {
}
- (void)whistle {
    [self simmer];
    puts("not reached");
}
- (void)rattle {
    [self simmer];
    puts("nor is this");
}
@end

int main(void) {
    method_exchangeImplementations(class_getInstanceMethod([Kettle class], @selector(boilOver)),
                                   class_getInstanceMethod([Kettle class], @selector(simmer)));
    Kettle* kettle = [Kettle new];
    dispatch_async(dispatch_get_main_queue(), ^{
        @try {
            [kettle rattle];  // The same depth of stack, but another method.
        } @catch (id ignored) {
        }
        @try {
            [kettle whistle];
        } @catch (NSException* error) {
            @throw error;
        }
    });
    dispatch_main();
}
