// The interview questions about the runtime, as articles pose them.
// flags: -Wno-incomplete-implementation -Wno-objc-protocol-method-implementation
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

#pragma mark - What do [self class] and [super class] print?

@interface Father : NSObject
@end
@implementation Father
@end

@interface Son : Father
@end
@implementation Son
- (id)init {
    self = [super init];
    if (self) {
        NSLog(@"%@", NSStringFromClass([self class]));
        NSLog(@"%@", NSStringFromClass([super class]));
        NSLog(@"%@ %@", [self superclass], [super superclass]);
    }
    return self;
}
@end

#pragma mark - Is a class a kind of itself?

@interface Sark : NSObject
@end
@implementation Sark
@end

static void kindsAndMembers(void) {
    BOOL res1 = [(id)[NSObject class] isKindOfClass:[NSObject class]];
    BOOL res2 = [(id)[NSObject class] isMemberOfClass:[NSObject class]];
    BOOL res3 = [(id)[Sark class] isKindOfClass:[Sark class]];
    BOOL res4 = [(id)[Sark class] isMemberOfClass:[Sark class]];
    NSLog(@"%d %d %d %d", res1, res2, res3, res4);

    BOOL res5 = [[NSObject new] isKindOfClass:[NSObject class]];
    BOOL res6 = [[NSObject new] isMemberOfClass:[NSObject class]];
    BOOL res7 = [[Sark new] isKindOfClass:[Sark class]];
    BOOL res8 = [[Sark new] isMemberOfClass:[Sark class]];
    NSLog(@"%d %d %d %d", res5, res6, res7, res8);
}

#pragma mark - A class method is declared, and an instance method implemented. Does it crash?

@interface NSObject (Sark)
+ (void)foo;
@end
@implementation NSObject (Sark)
- (void)foo {
    NSLog(@"IMP: -[NSObject(Sark) foo], sent to %@", self);
}
@end

#pragma mark - A class and two categories have one selector. Which runs, and are the others gone?

@interface Person : NSObject
- (void)run;
@end
@implementation Person
- (void)run {
    NSLog(@"Person run");
}
@end

@implementation Person (First)
- (void)run {
    NSLog(@"Person (First) run");
}
@end

@implementation Person (Second)
- (void)run {
    NSLog(@"Person (Second) run");
}
@end

static void categories(void) {
    Person *person = [Person new];
    [person run];

    unsigned int count;
    Method *methods = class_copyMethodList([Person class], &count);
    NSLog(@"%u methods:", count);
    for (unsigned int i = 0; i < count; i++) {
        ((void (*)(id, SEL))method_getImplementation(methods[i]))(person, method_getName(methods[i]));
    }
    free(methods);
}

#pragma mark - What happens to a message that nothing implements?

@interface Understudy : NSObject
@end
@implementation Understudy
- (void)dance {
    NSLog(@"Understudy dances");
}
- (int)add:(int)a to:(int)b {
    return a + b;
}
@end

@interface Actor : NSObject
- (void)sing;
- (void)dance;
- (int)add:(int)a to:(int)b;
- (void)fly;
@end

static void sing(id self, SEL _cmd) {
    NSLog(@"%@ sings", [self class]);
}

@implementation Actor
+ (BOOL)resolveInstanceMethod:(SEL)sel {
    if (sel == @selector(sing)) {
        NSLog(@"resolveInstanceMethod: sing");
        return class_addMethod(self, sel, (IMP)sing, "v@:");
    }
    return [super resolveInstanceMethod:sel];
}
- (id)forwardingTargetForSelector:(SEL)aSelector {
    NSLog(@"forwardingTargetForSelector: %@", NSStringFromSelector(aSelector));
    return aSelector == @selector(dance) ? [Understudy new] : nil;
}
- (NSMethodSignature *)methodSignatureForSelector:(SEL)aSelector {
    NSLog(@"methodSignatureForSelector: %@", NSStringFromSelector(aSelector));
    return [Understudy instanceMethodSignatureForSelector:aSelector];
}
- (void)forwardInvocation:(NSInvocation *)anInvocation {
    NSLog(@"forwardInvocation: %@", NSStringFromSelector(anInvocation.selector));
    [anInvocation invokeWithTarget:[Understudy new]];
}
- (void)doesNotRecognizeSelector:(SEL)aSelector {
    NSLog(@"doesNotRecognizeSelector: %@", NSStringFromSelector(aSelector));
    [super doesNotRecognizeSelector:aSelector];
}
@end

static void forwarding(void) {
    Actor *actor = [Actor new];
    [actor sing];
    [actor sing];
    [actor dance];
    NSLog(@"%d", [actor add:2 to:3]);
    @try {
        [actor fly];
    } @catch (NSException *exception) {
        NSLog(@"%@: %@", exception.name, exception.reason);
    }
}

#pragma mark - What does a weak reference read in dealloc?

static __weak id weakGhost;

@interface Ghost : NSObject
@end
@implementation Ghost
- (void)dealloc {
    NSLog(@"self is %@, the weak reference is %@", self, weakGhost);
}
@end

int main(int argc, const char *argv[]) {
    @autoreleasepool {
        (void)[[Son alloc] init];
        kindsAndMembers();
        [NSObject foo];
        [Sark foo];
        [[NSObject new] foo];
        categories();
        forwarding();

        NS_VALID_UNTIL_END_OF_SCOPE Ghost *ghost = [Ghost new];
        weakGhost = ghost;
        NSLog(@"%@", weakGhost);
    }
    return 0;
}
