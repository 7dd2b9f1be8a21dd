// More than 50,000 events, and thousands of objects alive at once.
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

@interface Dog : NSObject
@end
@implementation Dog
- (void)sit {}
@end

int main(void) {
    static char key;
    static Dog* dogs[3000];
    for (int index = 0; index < 3000; index++) {
        dogs[index] = [Dog new];
        [dogs[index] sit];
        objc_setAssociatedObject(dogs[index], &key, [Dog new], OBJC_ASSOCIATION_RETAIN);
        printf("%d\n", index);
    }
}
