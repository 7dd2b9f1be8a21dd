// aborts
// flags: -Wno-arc-performSelector-leaks
// [MSG-7]
#import <objc/NSObject.h>
#import <objc/objc-exception.h>
#import <objc/runtime.h>
#import <stdio.h>

@interface Dog : NSObject
@end

@implementation Dog
- (void)speak {
    [self performSelector:sel_registerName("speek") withObject:nil];
    puts("not reached");
}
@end

static void lastWords(id exception) {
    printf("the handler sees an %s\n", object_getClassName(exception));
}

int main(void) {
    objc_setUncaughtExceptionHandler(lastWords);
    [[Dog new] speak];
}
