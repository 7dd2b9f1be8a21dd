#import "Animal.h"

@implementation Animal

- (instancetype)initWithName:(NSString*)name {
    if ((self = [super init])) {
        _name = [name copy];
    }
    return self;
}

- (NSString*)speak {
    return [NSString stringWithFormat:@"%@ says", self.name];
}

@end
