// Exits with something in every table, after threads have been at work.
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

@interface Dog : NSObject
@property int age;
@end
@implementation Dog
- (void)observeValueForKeyPath:(NSString*)path ofObject:(id)dog change:(id)change context:(void*)context {}
@end

int main(void) {
    @autoreleasepool {
        static char key;
        Dog* rex = [Dog new];
        objc_setAssociatedObject(rex, &key, [Dog new], OBJC_ASSOCIATION_RETAIN);
        __weak Dog* weak = rex;
        __autoreleasing Dog* vet = [Dog new];
        for (int count = 0; count < 400; count++) CFRetain((__bridge CFTypeRef)weak);

        Dog* watched = [Dog new];
        [watched addObserver:vet forKeyPath:@"age" options:NSKeyValueObservingOptionNew context:NULL];
        dispatch_apply(8, dispatch_get_global_queue(0, 0), ^(size_t index) {
            @autoreleasepool {
                watched.age = (int)index;
                [[NSMutableArray array] addObject:[Dog new]];
            }
        });
        Class gone = objc_allocateClassPair([Dog class], "Gone", 0);
        objc_registerClassPair(gone);
        objc_disposeClassPair(gone);
        exit(0);
    }
}
