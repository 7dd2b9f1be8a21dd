#import "FFPerson+Inspection.h"

#import <objc/runtime.h>

static NSString* ownMethods(Class cls) {
    unsigned count = 0;
    Method* methods = class_copyMethodList(cls, &count);
    NSMutableArray<NSString*>* names = [NSMutableArray array];
    for (unsigned index = 0; index < count; index++) {
        [names addObject:NSStringFromSelector(method_getName(methods[index]))];
    }
    free(methods);
    [names sortUsingSelector:@selector(compare:)];
    return [names componentsJoinedByString:@", "];
}

@implementation FFPerson (Inspection)

- (void)showWithLabel:(NSString*)label {
    Class real = object_getClass(self);
    NSLog(@"%@ %@", label, self);
    NSLog(@"   class       %@", [self class]);
    NSLog(@"   real class  %s", class_getName(real));
    NSLog(@"   superclass  %@", class_getSuperclass(real));
    NSLog(@"   methods     %@", ownMethods(real));
    for (NSString* name in @[ @"name", @"info", @"setName:", @"setInfo:" ]) {
        SEL selector = NSSelectorFromString(name);
        IMP imp = [self methodForSelector:selector];
        BOOL isOwn = imp == [FFPerson instanceMethodForSelector:selector];
        NSLog(@"   %-11s %p %@", name.UTF8String, imp, isOwn ? @"FFPerson's own" : @"replaced");
    }
}

@end
