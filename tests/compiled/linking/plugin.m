// It is opened later, so the dynamic loader comes to Foundation's NSAutoreleasePool before this one.
#import <objc/NSObject.h>
#import <objc/runtime.h>
#import <stdio.h>

@interface NSAutoreleasePool : NSObject
@end

@implementation NSAutoreleasePool
+ (int)depth {
    return 3;
}
+ (Class)class {
    return [super class];
}
@end

@implementation NSAutoreleasePool (Own)
+ (int)width {
    return 4;
}
@end

@interface Puddle : NSAutoreleasePool
@end

@implementation Puddle
+ (void)load {
    printf("the plugin's own class: %d by %d, and its subclass is %s\n", NSAutoreleasePool.depth,
           self.width, self.superclass == [NSAutoreleasePool class] ? "beneath it" : "astray");
}
@end
