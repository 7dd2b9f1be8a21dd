// Without ARC. The car has no dealloc that releases its engine.
#import <Foundation/Foundation.h>

@interface Engine : NSObject
@end
@implementation Engine
@end

@interface Car : NSObject {
    Engine* engine;
    int wheels;
}
@end
@implementation Car
- (id)init {
    if ((self = [super init])) {
        engine = [[Engine alloc] init];
        wheels = 4;
    }
    return self;
}
@end

int main(void) {
    for (int made = 0; made < 3; made++) {
        Car* car = [[Car alloc] init];
        [car release];
    }
}
