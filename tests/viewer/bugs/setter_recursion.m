// The setter uses the property that it is the setter of.
#import <Foundation/Foundation.h>

@interface Dog : NSObject
@property(nonatomic) int age;
@end

@implementation Dog
- (void)setAge:(int)age {
    if (age >= 0) {
        self.age = age;
    }
}
@end

int main(void) {
    Dog* rex = [Dog new];
    rex.age = 3;
}
