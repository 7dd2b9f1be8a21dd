// To observe an object, the runtime changes its class behind its back.
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

@interface Dog : NSObject
@property(nonatomic) int age;
@end
@implementation Dog
- (void)ageQuietly { _age++; }
@end

@interface Vet : NSObject
@end
@implementation Vet
- (void)observeValueForKeyPath:(NSString*)keyPath
                      ofObject:(Dog*)dog
                        change:(NSDictionary*)change
                       context:(void*)context {
    printf("  the vet hears: age %d\n", dog.age);
}
@end

static void show(const char* when, Dog* dog) {
    printf("%s: says %s, is %s\n", when, class_getName([dog class]), object_getClassName(dog));
}

int main(void) {
    @autoreleasepool {
        Dog* rex = [Dog new];
        Vet* vet = [Vet new];
        show("before", rex);

        [rex addObserver:vet forKeyPath:@"age" options:0 context:NULL];
        show("observed", rex);
        rex.age = 3;
        [rex ageQuietly];
        rex.age = 4;

        [rex removeObserver:vet forKeyPath:@"age"];
        show("after", rex);
    }
}
