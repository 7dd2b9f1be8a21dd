#import <stdio.h>

#import "Animal.h"

@implementation Dog
+ (void)load {
    puts("+load Dog");
}
- (int)legs {
    return [super legs] + 4;
}
- (id)spare {
    return [Animal new];
}
- (void)dealloc {
    puts("dealloc Dog");
}
@end

@implementation Animal (Manners)
- (int)manners {
    return self.age * 2;
}
@end
