#import "Dog.h"

@implementation Dog

- (NSString*)speak {
    return [[super speak] stringByAppendingString:@" woof"];
}

@end
