#import "Dog.h"

@implementation Dog
- (NSString*)speak {
    return [NSString stringWithFormat:@"%@ says woof", self.name];
}
@end
