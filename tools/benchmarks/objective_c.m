// The rows in Objective-C. clang compiles this for miniobjc, and gcc for its own runtime and
// GNUstep, so it keeps to what both accept, and counts references by hand.
#import <Foundation/Foundation.h>

/// In objective_c.cpp. `loop` does `steps` operations, and says whether they had their effect.
void measureLoop(const char* name, int (*loop)(int steps), int batch);

enum { stepsPerPool = 100 };

@interface Counter : NSObject {
    int _value;
}
- (int)value;
- (void)setValue:(int)value;
- (int)plus:(int)amount;
@end

@implementation Counter
- (int)value {
    return _value;
}
- (void)setValue:(int)value {
    _value = value;
}
- (int)plus:(int)amount {
    return _value + amount;
}
@end

@interface Watcher : NSObject {
@public
    int changes;
    int lastStep;
}
@end

@implementation Watcher
- (void)observeValueForKeyPath:(NSString*)keyPath
                      ofObject:(id)object
                        change:(NSDictionary*)change
                       context:(void*)context {
    changes++;
    lastStep = [[change objectForKey:NSKeyValueChangeNewKey] intValue] -
               [[change objectForKey:NSKeyValueChangeOldKey] intValue];
}
@end

// Made once, so that the loops time no set-up. Neither Foundation caches a number this large.
enum { firstValue = 1000 };
static Counter* counter;
static Counter* observed;
static Watcher* watcher;

static void setUpObjects(void);

static int sendMessages(int steps) {
    setUpObjects();
    Counter* receiver = counter;
    int sum = 0;
    for (int step = 0; step < steps; step++) {
        sum += [receiver plus:1];
    }
    return sum == steps * (firstValue + 1);
}

static int setObserved(int steps) {
    setUpObjects();
    watcher->changes = 0;
    for (int done = 0; done < steps; done += stepsPerPool) {
        NSAutoreleasePool* pool = [NSAutoreleasePool new];
        for (int step = 0; step < stepsPerPool; step++) {
            [observed setValue:firstValue + step];
        }
        [pool drain];
    }
    return watcher->changes == steps && watcher->lastStep == 1;
}

static int getByKey(int steps) {
    setUpObjects();
    int last = 0;
    for (int done = 0; done < steps; done += stepsPerPool) {
        NSAutoreleasePool* pool = [NSAutoreleasePool new];
        id value = nil;
        for (int step = 0; step < stepsPerPool; step++) {
            value = [counter valueForKey:@"value"];
        }
        last = [value intValue];
        [pool drain];
    }
    return last == firstValue;
}

static void setUpObjects(void) {
    if (counter != nil) {
        return;
    }
    NSAutoreleasePool* pool = [NSAutoreleasePool new];
    counter = [Counter new];
    [counter setValue:firstValue];
    observed = [Counter new];
    watcher = [Watcher new];
    [observed addObserver:watcher
               forKeyPath:@"value"
                  options:NSKeyValueObservingOptionOld | NSKeyValueObservingOptionNew
                  context:NULL];
    [pool drain];
}

__attribute__((constructor)) static void addLoops(void) {
    measureLoop("objc-send/" SIDE, sendMessages, 1000);
    measureLoop("observe-dictionary/" SIDE, setObserved, 1000);
    measureLoop("value-for-key/" SIDE, getByKey, 1000);
}
