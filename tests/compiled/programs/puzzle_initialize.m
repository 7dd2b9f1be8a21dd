// In what order do +load and +initialize run, and how often?
#import <Foundation/Foundation.h>

@interface Person : NSObject
@end
@interface Student : Person
@end
@interface Teacher : Person
@end

@implementation Student (Exams)
+ (void)load {
    NSLog(@"%s", __func__);
}
@end

@implementation Student
+ (void)load {
    NSLog(@"%s", __func__);
}
+ (void)initialize {
    NSLog(@"%s", __func__);
}
@end

@implementation Teacher
@end

@implementation Person
+ (void)load {
    NSLog(@"%s", __func__);
}
+ (void)initialize {
    NSLog(@"%s", __func__);
}
@end

@implementation Person (Hobbies)
+ (void)load {
    NSLog(@"%s", __func__);
}
+ (void)initialize {
    NSLog(@"%s for %@", __func__, self);
}
@end

int main(int argc, const char *argv[]) {
    @autoreleasepool {
        NSLog(@"main");
        [Student new];
        [Student new];
        [Teacher new];
        [Teacher load];  // Sent by hand, it is a message like any other.
    }
    return 0;
}
