// Everyday operations of the runtime, under ARC.
#import "loops.h"

@protocol Weighed
@end

@interface Thing : NSObject <Weighed>
@property (nonatomic) int weight;
@property (nonatomic, strong) Thing* next;
@property (atomic, strong) Thing* guarded;
@property (nonatomic, weak) Thing* owner;
@end

@implementation Thing
+ (instancetype)thing {
    return [[self alloc] init];
}
- (int)plus:(int)amount {
    return _weight + amount;
}
- (void)grow {
    _weight++;
}
@end

@interface Part : Thing
@end
@implementation Part
- (int)plus:(int)amount {
    return [super plus:amount] + 1;
}
@end

@interface Relay : NSObject {
@public
    Thing* target;
}
@end
@implementation Relay
- (id)forwardingTargetForSelector:(SEL)selector {
    return target;
}
@end

@interface Deputy : NSObject {
@public
    Thing* target;
}
@end
@implementation Deputy
- (NSMethodSignature*)methodSignatureForSelector:(SEL)selector {
    return [target methodSignatureForSelector:selector];
}
- (void)forwardInvocation:(NSInvocation*)invocation {
    [invocation invokeWithTarget:target];
}
@end

@interface Listener : NSObject {
@public
    int changes;
}
@end
@implementation Listener
- (void)observeValueForKeyPath:(NSString*)path
                      ofObject:(id)object
                        change:(NSDictionary*)change
                       context:(void*)context {
    changes++;
}
@end

@interface Thing (AddedAsBlock)
- (int)minus:(int)amount;
@end

static Thing* newPair(void) {
    Thing* first = [Part new];
    first.next = [Thing new];
    first.guarded = first.next;
    first.owner = first.next;
    return first;
}

static Thing* newTree(int depth) {
    Thing* node = [Thing new];
    if (depth > 1) {
        node.next = newTree(depth - 1);
        node.guarded = newTree(depth - 1);
    }
    return node;
}

#define PAIR FIXTURE(Thing*, shared, newPair()) Thing* thing = shared

static BOOL sendsPlus(Thing* receiver, int steps, int each) {
    int sum = 0;
    REPEAT { sum += [receiver plus:1]; }
    return sum == steps * each;
}

ROW(plainSend, "Send", 1000) {
    PAIR;
    return sendsPlus(thing.next, steps, 1);
}

ROW(superSend, "Send that sends to super", 1000) {
    PAIR;
    return sendsPlus(thing, steps, 2);
}

ROW(allocInit, "alloc, init, release", 1000) {
    REPEAT { KEEP([[Thing alloc] init]); }
    return YES;
}

ROW(bareAllocInit, "The same, of NSObject", 1000) {
    REPEAT { KEEP([[NSObject alloc] init]); }
    return YES;
}

ROW(factoryMethod, "Factory method", 1000) {
    REPEAT { KEEP([Thing thing]); }
    return YES;
}

#define GETTER(property)             \
    PAIR;                            \
    REPEAT { KEEP(thing.property); } \
    return thing.property != nil

#define SETTER(property)                             \
    PAIR;                                            \
    Thing* values[] = {[Thing new], [Thing new]};    \
    REPEAT { thing.property = values[step % 2]; }    \
    return thing.property == values[(steps - 1) % 2]

ROW(strongGetter, "Strong getter", 1000) {
    GETTER(next);
}

ROW(strongSetter, "Strong setter", 1000) {
    SETTER(next);
}

ROW(atomicGetter, "Atomic getter", 1000) {
    GETTER(guarded);
}

ROW(atomicSetter, "Atomic setter", 1000) {
    SETTER(guarded);
}

ROW(weakGetter, "Weak getter", 1000) {
    GETTER(owner);
}

ROW(weakSetter, "Weak setter", 1000) {
    SETTER(owner);
}

ROW(weaklyHeld, "Make, hold weakly, release", 1000) {
    PAIR;
    REPEAT {
        Thing* brief = [Thing new];
        thing.owner = brief;
    }
    return thing.owner == nil;
}

ROW(emptyPool, "Empty pool", 1000) {
    REPEAT {
        @autoreleasepool {
            KEEP((id)nil);
        }
    }
    return YES;
}

static int (^keptBlock)(void);

ROW(blockCopy, "Copy and call a block", 1000) {
    PAIR;
    int sum = 0;
    REPEAT {
        keptBlock = ^{ return thing != nil ? 1 : step; };
        KEEP(keptBlock);
        sum += keptBlock();
    }
    return sum == steps;
}

ROW(blockVariable, "The same, with a __block variable", 1000) {
    int sum = 0;
    REPEAT {
        __block int calls = 0;
        keptBlock = ^{ return ++calls; };
        KEEP(keptBlock);
        sum += keptBlock();
    }
    return sum == steps;
}

ROW(synchronize, "@synchronized", 1000) {
    PAIR;
    REPEAT {
        @synchronized(thing) {
            KEEP(thing);
        }
    }
    return YES;
}

ROW(throwCatch, "@throw and @catch", 20) {
    int caught = 0;
    REPEAT {
        @try {
            @throw [NSException exceptionWithName:@"Oops" reason:@"none" userInfo:nil];
        } @catch (NSException* exception) {
            caught++;
        }
    }
    return caught == steps;
}

ROW(objectTree, "Make and free a tree of 32,767", 1) {
    REPEAT { KEEP(newTree(15)); }
    return YES;
}

ROW(kindOfClass, "isKindOfClass:", 1000) {
    PAIR;
    Class cls = [Thing class];
    COUNT_TRUE([thing isKindOfClass:cls]);
}

ROW(respondsYes, "respondsToSelector:, yes", 1000) {
    PAIR;
    COUNT_TRUE([thing respondsToSelector:@selector(grow)]);
}

ROW(respondsNo, "respondsToSelector:, no", 1000) {
    PAIR;
    COUNT_TRUE(![thing respondsToSelector:@selector(count)]);
}

ROW(conformsToProtocol, "conformsToProtocol:", 1000) {
    PAIR;
    COUNT_TRUE([thing conformsToProtocol:@protocol(Weighed)]);
}

ROW(getClass, "objc_getClass", 1000) {
    COUNT_TRUE(objc_getClass("Thing") != Nil);
}

ROW(registerName, "sel_registerName", 1000) {
    COUNT_TRUE(sel_registerName("setWeight:") != NULL);
}

ROW(stringFromSelector, "NSStringFromSelector", 1000) {
    COUNT_TRUE(NSStringFromSelector(@selector(setWeight:)) != nil);
}

ROW(getInstanceMethod, "class_getInstanceMethod", 1000) {
    Class cls = [Part class];
    COUNT_TRUE(class_getInstanceMethod(cls, @selector(grow)) != NULL);
}

ROW(performSelector, "performSelector:", 1000) {
    PAIR;
    COUNT_TRUE([thing performSelector:@selector(next)] != nil);
}

ROW(forwardingTarget, "forwardingTargetForSelector:", 1000) {
    Relay* relay = [Relay new];
    relay->target = [Thing new];
    return sendsPlus((Thing*)relay, steps, 1);
}

ROW(forwardInvocation, "forwardInvocation:", 200) {
    Deputy* deputy = [Deputy new];
    deputy->target = [Thing new];
    return sendsPlus((Thing*)deputy, steps, 1);
}

ROW(newInvocation, "Make and invoke an invocation", 200) {
    PAIR;
    int sum = 0;
    REPEAT {
        NSInvocation* call = [NSInvocation
            invocationWithMethodSignature:[thing methodSignatureForSelector:@selector(plus:)]];
        int value = 1;
        call.selector = @selector(plus:);
        [call setArgument:&value atIndex:2];
        [call invokeWithTarget:thing];
        [call getReturnValue:&value];
        sum += value;
    }
    return sum == 2 * steps;
}

ROW(blockAsMethod, "A block as a method", 1000) {
    PAIR;
    FIXTURE(BOOL, isAdded,
            class_addMethod([Thing class], @selector(minus:),
                            imp_implementationWithBlock(^(id self, int amount) { return -amount; }),
                            "i@:i"));
    COUNT_TRUE([thing minus:1] == -1);
}

static char key;

ROW(associationSet, "Association set", 1000) {
    PAIR;
    Thing* values[] = {[Thing new], [Thing new]};
    REPEAT {
        objc_setAssociatedObject(thing, &key, values[step % 2], OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    }
    return objc_getAssociatedObject(thing, &key) != nil;
}

ROW(associationGet, "Association get", 1000) {
    PAIR;
    objc_setAssociatedObject(thing, &key, thing.next, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    COUNT_TRUE(objc_getAssociatedObject(thing, &key) != nil);
}

ROW(setValueForKey, "setValue:forKey:", 1000) {
    PAIR;
    NSNumber* value = @1234;
    REPEAT { [thing setValue:value forKey:@"weight"]; }
    return thing.weight == 1234;
}

ROW(valueForKeyPath, "valueForKeyPath:", 1000) {
    PAIR;
    COUNT_TRUE([thing valueForKeyPath:@"next.weight"] != nil);
}

ROW(addRemoveObserver, "Add and remove an observer", 100) {
    PAIR;
    Listener* listener = [Listener new];
    REPEAT {
        [thing addObserver:listener forKeyPath:@"weight" options:0 context:NULL];
        [thing removeObserver:listener forKeyPath:@"weight"];
    }
    thing.weight = 0;
    return listener->changes == 0;
}

ROW(observedKeyPath, "Set under an observed key path", 1000) {
    PAIR;
    Listener* listener = [Listener new];
    [thing addObserver:listener
            forKeyPath:@"next.weight"
               options:NSKeyValueObservingOptionNew
               context:NULL];
    Thing* next = thing.next;
    REPEAT { next.weight = step; }
    [thing removeObserver:listener forKeyPath:@"next.weight"];
    return listener->changes == steps;
}
