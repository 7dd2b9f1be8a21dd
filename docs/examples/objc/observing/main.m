// What observing does to an object: three persons, two of them observed, as the runtime sees them.
#import "FFPerson+Inspection.h"

@interface Watcher : NSObject
@end

@implementation Watcher

- (void)observeValueForKeyPath:(NSString*)keyPath
                      ofObject:(id)object
                        change:(NSDictionary<NSKeyValueChangeKey, id>*)change
                       context:(void*)context {
    NSLog(@"%s's %@ is now %@", (const char*)context, keyPath, change[NSKeyValueChangeNewKey]);
}

@end

int main(void) {
    @autoreleasepool {
        FFPerson* p1 = [FFPerson new];
        FFPerson* p2 = [FFPerson new];
        FFPerson* p3 = [FFPerson new];
        Watcher* watcher = [Watcher new];
        [p2 addObserver:watcher
             forKeyPath:@"name"
                options:NSKeyValueObservingOptionNew
                context:"p2"];
        [p3 addObserver:watcher
             forKeyPath:@"info"
                options:NSKeyValueObservingOptionNew
                context:"p3"];
        [p1 showWithLabel:@"p1"];
        [p2 showWithLabel:@"p2"];
        [p3 showWithLabel:@"p3"];

        BOOL areShared = [p3 methodForSelector:@selector(setName:)] ==
                         [p3 methodForSelector:@selector(setInfo:)];
        NSLog(@"The replaced setters %@.", areShared ? @"share one IMP" : @"differ");

        for (FFPerson* person in @[ p1, p2, p3 ]) {
            person.name = @"Ann";  // Only p2 has an observer for this key.
        }
        [p2 removeObserver:watcher forKeyPath:@"name"];
        [p3 removeObserver:watcher forKeyPath:@"info"];
    }
    return 0;
}
