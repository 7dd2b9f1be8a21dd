// Fifty objects, twelve associations, and a class with a long name.
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

@interface ExceedinglyPatientKennelManager : NSObject
@property NSMutableArray* dogs;
@property(copy) void (^onFeed)(void);
@end
@implementation ExceedinglyPatientKennelManager
@end

@interface Dog : NSObject
@property int age;
@end
@implementation Dog
@end

static ExceedinglyPatientKennelManager* manager;

int main(void) {
    static char keys[12];
    manager = [ExceedinglyPatientKennelManager new];
    manager.dogs = [NSMutableArray new];
    __weak id weakSelf = manager;
    manager.onFeed = ^{ [weakSelf dogs]; };
    for (int index = 0; index < 50; index++) {
        Dog* dog = [Dog new];
        dog.age = index;
        [manager.dogs addObject:dog];
        if (index < 12) objc_setAssociatedObject(dog, &keys[index], @"tag", OBJC_ASSOCIATION_RETAIN);
    }
}
