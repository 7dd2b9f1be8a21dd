// Without ARC. The dog is released by someone who only borrowed it.
#import <Foundation/Foundation.h>

@interface Dog : NSObject
@end
@implementation Dog
- (void)bark {
    NSLog(@"woof");
}
@end

int main(void) {
    @autoreleasepool {
        NSMutableArray* kennel = [[NSMutableArray alloc] init];
        Dog* rex = [[Dog alloc] init];
        [kennel addObject:rex];
        [rex release];

        Dog* first = [kennel objectAtIndex:0];
        [first bark];
        [first release];

        [[kennel lastObject] bark];
        [kennel release];
    }
}
